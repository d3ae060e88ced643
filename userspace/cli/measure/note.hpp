// SPDX-License-Identifier: MIT
// What a reader must be told beside the counts.
#pragma once

#include "support/text.hpp"

#include <algorithm>

namespace chainpmu::cli::measure {

// Code goes by a note's kind. The text is only ever printed.
struct note {
    enum class kind {
        // An event did not open. The text is the library's, and names the event.
        refusal,
        // An event opened, and was never on a counter.
        never_ran,
        // A count covers less than was asked, or may not be what its name says.
        caveat,
        // Something about the run as a whole, and no one event.
        general,
    };

    // This note on an event, for a place that does not show which event that is.
    [[nodiscard]] note naming(const std::string& label) const
    {
        return what == kind::refusal ? *this : note{what, in_quotes(label) + ": " + text};
    }

    friend bool operator==(const note&, const note&) = default;

    kind what;
    std::string text;
};

inline void add_once(std::vector<note>& notes, const note& next)
{
    if (std::find(notes.begin(), notes.end(), next) == notes.end()) {
        notes.push_back(next);
    }
}

inline std::vector<std::string> texts_of(const std::vector<note>& notes)
{
    std::vector<std::string> texts(notes.size());
    std::transform(notes.begin(), notes.end(), texts.begin(),
                   [](const note& each) { return each.text; });
    return texts;
}

} // namespace chainpmu::cli::measure
