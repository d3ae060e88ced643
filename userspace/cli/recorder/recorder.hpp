// SPDX-License-Identifier: MIT
// Samples a command or a process until it ends.
#pragma once

#include "frame/supervisor.hpp"
#include "measure/sampling.hpp"
#include "stacks.hpp"

#include <unistd.h>

namespace chainpmu::cli::recorder {

struct recording_plan {
    // Empty for cycles, or the clock where there are none.
    std::string event;
    sampling how;
    std::vector<std::string> program;
    // If not 0, the process to sample in place of `program`, which then only sets for how long.
    pid_t process;
    // Zero for none.
    std::chrono::milliseconds timeout;
    // The command's standard output.
    int output = STDOUT_FILENO;
};

struct recorded {
    stack_collector collected{};
    std::string event{};
    std::uint64_t lost = 0;
    std::vector<std::string> notes{};
};

// The supervisor must watch the plan's process, if there is one. It gets the exit status.
recorded take_samples(const recording_plan& plan, supervisor& program);

} // namespace chainpmu::cli::recorder
