// SPDX-License-Identifier: MIT
// A recording's samples, added up.
#pragma once

#include "call_tree.hpp"

#include <string>

namespace chainpmu::cli::profiles {

// In place of a path.
inline constexpr std::string_view kernel_file = "[kernel]";
inline constexpr std::string_view unknown_file = "[unknown]";
inline constexpr std::string_view anonymous_file = "[anonymous]";

// What a row or a box stands for. The user can group by all but the last two.
enum class grouping { function, line, thread, process, file, core_type, program, cut };

// As --by spells them, in that order.
std::vector<std::string> grouping_names();

struct label {
    grouping kind;
    std::string name;
    std::string full_name;
    // Of a function or a line: a path, "[kernel]" or the like.
    std::string file{};
    // Of a line.
    std::string source{};
    std::uint32_t line = 0;
    // Of a line, its function's full name. Of a thread or a process, its name without its ID.
    std::string owner{};
    // Of a thread or a process.
    int id = 0;
    // Of a function: it was never seen with a frame of its own.
    bool is_inlined = false;

    std::uint64_t self = 0;
    // With all that it calls, and once for a stack however deep it recurses.
    std::uint64_t total = 0;
    // The sum of the squares of the weights in `self`, which is the variance of that.
    double variance = 0;
};

struct profile {
    std::string event{};
    // "'./program'" or "CPUs 0-3".
    std::string subject{};
    bool is_of_cpus = false;
    bool has_kernel = false;
    grouping by = grouping::function;

    std::uint64_t samples = 0;
    std::uint64_t weight = 0;
    std::uint64_t lost = 0;
    // Of the stacks that were cut short.
    std::uint64_t cut_weight = 0;
    std::vector<label> labels{};
    call_tree tree{};
    std::vector<std::string> notes{};

    // Those with events of their own, most first.
    [[nodiscard]] std::vector<const label*> hottest(grouping kind) const;
};

// "12%", "12.3%" or "12.34%": as many decimals as that number of samples can tell.
std::string share_text(std::uint64_t part, std::uint64_t whole, std::uint64_t samples);

} // namespace chainpmu::cli::profiles
