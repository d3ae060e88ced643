// SPDX-License-Identifier: MIT
// perf's syntax for -e.
#pragma once

#include <string>
#include <vector>

namespace chainpmu::cli::stat {

struct listed_event {
    std::string name;      // as the library takes it
    std::string modifiers; // of "ukhGHI", in that order
    std::string label;     // as the user wrote it, or its name= term

    friend bool operator==(const listed_event&, const listed_event&) = default;
};

// An event outside braces is a group of one.
struct listed_group {
    std::vector<listed_event> events;
    // It may be split if it is too large.
    bool weak = false;
};

// "cycles:u,{chainpmu/event=8,long/,r11}:k". Throws usage_error.
std::vector<listed_group> parse_event_list(const std::string& list);

} // namespace chainpmu::cli::stat
