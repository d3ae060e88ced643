// SPDX-License-Identifier: MIT
// The commands' standard input, which every run must get whole.
#pragma once

#include "support/descriptor.hpp"

#include <optional>
#include <string>

namespace chainpmu::cli::compare {

class feed {
public:
    // `file` is that of --input. Without one the runs get our own standard input if that is a file
    // and `is_stdin_free`, and otherwise nothing: a pipe may never end, or be meant for a script.
    feed(const std::optional<std::string>& file, bool is_stdin_free);
    feed(const feed&) = delete;
    feed& operator=(const feed&) = delete;
    // Leaves our standard input where it was.
    ~feed();

    // For one run.
    [[nodiscard]] descriptor open() const;

    // Empty if the runs get nothing, and "INPUT" for what came from a pipe.
    [[nodiscard]] const std::string& name() const { return name_; }
    // Whether our standard input has data that the runs do not get.
    [[nodiscard]] bool withholds_stdin() const;

private:
    std::string name_;
    bool ignores_stdin_ = false;
    // If it is open, the runs share it. Otherwise each opens the file anew, which --prepare may
    // have made.
    descriptor shared_;
    off_t start_ = 0;
};

} // namespace chainpmu::cli::compare
