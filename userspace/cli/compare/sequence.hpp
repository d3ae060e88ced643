// SPDX-License-Identifier: MIT
// How often the commands run: until the gate can decide, and a baseline is good enough for one.
#pragma once

#include "judgement.hpp"

#include <functional>

namespace chainpmu::cli::compare {

struct run_budget {
    std::uint64_t first = 10;
    std::uint64_t most = 500;
    // The commands from this one on will be saved, and must be precise enough for the gate's limits
    // and for these.
    std::size_t first_saved = SIZE_MAX;
    std::vector<limit> later_limits{};
    // No limit is known yet, so a usual one is prepared for, as far as that is quick.
    bool guesses_limit = false;
};

// Makes each command's runs up to that number, and returns all that they have counted so far.
using run_source = std::function<std::vector<side>(const std::vector<std::uint64_t>& totals)>;

// Doubles the runs for as long as more are needed and allowed.
std::vector<side> run_until_decided(const gate& rules, std::size_t commands,
                                    const run_budget& budget, const run_source& run_up_to);

// Whether a baseline with these runs leaves a later gate room to decide.
bool is_precise_for(const series& counted, double limit_percent, double confidence);

} // namespace chainpmu::cli::compare
