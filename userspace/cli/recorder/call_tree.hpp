// SPDX-License-Identifier: MIT
// The samples by the names of their functions.
#pragma once

#include "stacks.hpp"

namespace chainpmu::cli::recorder {

struct frame {
    // A function, "FILE+0xOFFSET" in stripped code, or at the root a program.
    std::string name;
    // Empty for a program.
    std::string file{};

    friend auto operator<=>(const frame&, const frame&) = default;
};

// Outermost first, each with its weight.
using named_stacks = std::map<std::vector<frame>, std::uint64_t>;

named_stacks name_stacks(const stack_collector& collected);

std::uint64_t total_of(const named_stacks& stacks);

struct hot_function {
    frame where;
    std::uint64_t self = 0;
    // With the weight of the functions that it calls.
    std::uint64_t total = 0;
};

// The functions with samples of their own, hottest first.
std::vector<hot_function> hottest(const named_stacks& stacks);

// "program;main;work 1234", as other flame graph tools read it.
std::string folded(const named_stacks& stacks);

} // namespace chainpmu::cli::recorder
