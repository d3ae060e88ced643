// SPDX-License-Identifier: MIT
// Which functions have most of an event, for a subcommand that wants no more of a profile.
#pragma once

#include "frame/supervisor.hpp"
#include "measure/scope.hpp"

namespace chainpmu::cli::recorder {

struct hot_spot {
    // Short, for a line of text: "std::__introsort_loop<…>". It is not yet printable().
    std::string name;
    // With template arguments and parameters, for JSON.
    std::string full_name;
    // A path, or "[kernel]".
    std::string file;
    // The events in the function itself.
    std::uint64_t weight = 0;
};

struct hot_spots {
    std::uint64_t samples = 0;
    // The events of all samples.
    std::uint64_t weight = 0;
    // Hottest first. Empty if there were no samples.
    std::vector<hot_spot> functions{};
    // To be shown beside them: that the samples follow time, that code has no names, and the like.
    std::vector<std::string> notes{};
};

// Samples one run of the scope's program, or its processes, threads or CPUs. `program` must watch
// those processes and threads, and gets the exit status. `timeout` is zero for none, and `output`
// becomes the program's standard output. Throws what opening a sampler does. It keeps no file.
hot_spots find_hot_spots(const std::string& event, const measure::scope& whom, supervisor& program,
                         std::chrono::milliseconds timeout, int output);

} // namespace chainpmu::cli::recorder
