// SPDX-License-Identifier: MIT
// Two fields of "perf script", among whichever others a line has. Both throw damaged_line.
#pragma once

#include <chainpmu/branch_entry.hpp>
#include <chainpmu/data_source.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace chainpmu::cli::perf_text {

struct branch_text {
    branch_entry entry;
    // Arm SPE also records branches that fell through. The kernel's entries cannot say so.
    bool not_taken = false;
};

// Replaces `branches` with those of the line's brstack, unused slots included.
void parse_branch_stack(std::string_view line, std::vector<branch_text>& branches);

// data_src, and the column after it. That is the weight if perf printed one, and otherwise may be
// an address, which can look like a decimal number. No one line need tell which.
struct access_text {
    enum class column { unsure, weight, address };

    data_source source;
    std::uint32_t number = 0;
    column number_is = column::unsure;
    // The event is "memory", which perf makes from an Arm SPE trace.
    bool is_spe_memory = false;
};

std::optional<access_text> parse_access(std::string_view line);

} // namespace chainpmu::cli::perf_text
