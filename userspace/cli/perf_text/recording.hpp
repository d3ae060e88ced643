// SPDX-License-Identifier: MIT
// The lines of "perf script", from a perf.data, a text file or standard input.
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::perf_text {

inline constexpr std::size_t longest_line = std::size_t{1} << 20;

// What a command reads.
struct recording_kind {
    // "branches"
    std::string data;
    // "record with 'perf record -b'"
    std::string remedy;
    // Options for "perf script". Each further set is for a recording in which those before found
    // nothing.
    std::vector<std::vector<std::string>> attempts;
};

// Thrown by a line's reader with the cause. read_recording() adds the place.
struct damaged_line : std::runtime_error {
    explicit damaged_line(const std::string& cause,
                          const std::string& remedy = "remove the line, or run 'perf script' again")
        : runtime_error(cause + "; " + remedy)
    {
    }
};

// What a line held: nothing of the kind, only placeholders, or data.
enum class line_content { nothing, placeholders, data };

option recording_option(arguments* owner);
option force_flag(arguments* owner);

// Gives `read` every line that is not blank or a comment, without the line's ending.
// Throws if none held data.
void read_recording(const option& source, const option& force, recording_kind kind,
                    const std::function<line_content(std::string_view)>& read);

} // namespace chainpmu::cli::perf_text
