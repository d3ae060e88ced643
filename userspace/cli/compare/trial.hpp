// SPDX-License-Identifier: MIT
// Runs the commands in turns, on one type of core.
#pragma once

#include "measure/measurement.hpp"
#include "side.hpp"

#include <set>

namespace chainpmu::cli::compare {

struct place {
    std::string cpu;
    std::set<int> cpus;
};

// All of `listed`, or if that is empty the fastest cores that this process may use. With `model`,
// they are of that type.
place choose_place(const std::set<int>& listed, const std::string& model);

struct trial_plan {
    // One or two.
    std::vector<std::string> commands;
    std::vector<detail::event_group> events;
    compare::place place;
    std::uint64_t runs;
    std::uint64_t warmups;
    bool shows_output;
};

struct trial_result {
    // One for each command.
    std::vector<side> sides;
    std::vector<measure::note> notes;
};

// Throws an exit_error with the status of a command that fails.
trial_result run_trial(const trial_plan& plan);

} // namespace chainpmu::cli::compare
