// SPDX-License-Identifier: MIT
// The lines of "perf script", from a perf.data, a text file or standard input.
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli {

inline constexpr std::size_t longest_line = std::size_t{1} << 20;

// What a command reads.
struct recording_kind {
    // "branches"
    std::string data;
    // The command that records them.
    std::string recorder;
    // For "perf script -F". The second is for a recording that lacks a field of the first.
    std::vector<std::string> fields;
    std::vector<std::string> perf_options{};
};

// A line's reader throws it with the cause, and read_recording() adds the place.
struct damaged_line : std::runtime_error {
    using runtime_error::runtime_error;
};

// What a line held: nothing of the kind, only placeholders, or data.
enum class line_content { nothing, placeholders, data };

option recording_option();
option force_option();

// Gives `read` every line that is not blank or a comment, without the line's ending.
// Throws if none held data.
void read_recording(const arguments& given, recording_kind kind,
                    const std::function<line_content(std::string_view)>& read);

} // namespace chainpmu::cli
