// SPDX-License-Identifier: MIT
// Samples a command, running tasks or CPUs until the end, and makes the profile.
#pragma once

#include "frame/supervisor.hpp"
#include "measure/sampling.hpp"
#include "measure/scope.hpp"
#include "profiles/builder.hpp"

namespace chainpmu::cli::recorder {

struct recording_plan {
    // Empty for cycles, or the clock where there are none.
    std::string event;
    sampling how;
    // With tasks or CPUs, its program only sets for how long.
    measure::scope whom;
    // Each is zero for none. The time-out counts from the end of the delay.
    std::chrono::milliseconds delay{};
    std::chrono::milliseconds timeout{};
    // The program's standard output.
    int output = STDOUT_FILENO;
};

struct recorded {
    profiles::profile found;
    // If its weight is 0: the cause, and what to do.
    std::string silence{};
    // If the file could not be written to its end. The profile is then of the part that was.
    std::exception_ptr failure{};
};

// Writes the recording to `file`, an empty one that can be read too. The supervisor must watch the
// plan's tasks, and gets the exit status.
recorded take_samples(const recording_plan& plan, supervisor& program, const descriptor& file,
                      const profiles::request& wanted);

} // namespace chainpmu::cli::recorder
