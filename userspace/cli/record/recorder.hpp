// SPDX-License-Identifier: MIT
// Samples a command or a process until it ends.
#pragma once

#include "stacks.hpp"

#include <chainpmu/sampler.hpp>

namespace chainpmu::cli::profiling {

struct recording_plan {
    // Empty for cycles, or the clock where there are none.
    std::string event;
    sampling how;
    std::vector<std::string> program;
    // If not 0 this is sampled, for as long as any `program` runs.
    pid_t process;
    // Or zero.
    std::chrono::milliseconds timeout;
    // The command's standard output.
    int output;
};

struct recorded {
    stack_collector collected{};
    std::string event{};
    std::uint64_t lost = 0;
    std::vector<std::string> notes{};
    int status = 0;
    // The one that ended the recording, or 0. It is still blocked.
    int signal = 0;
};

recorded take_samples(const recording_plan& plan);

} // namespace chainpmu::cli::profiling
