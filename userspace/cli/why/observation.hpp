// SPDX-License-Identifier: MIT
// The counts that "chainpmu why" explains, wherever they come from.
#pragma once

#include "metrics/evaluation.hpp"
#include "metrics/metric_table.hpp"

namespace chainpmu::cli::why {

namespace metrics = detail::metrics;

struct core_counts {
    metrics::core core;
    // "CPUs 0-3", or empty.
    std::string cpus{};
    metrics::counts counts{};
};

struct observation {
    // "'ls -l'", "process 1" or a file's name.
    std::string subject{};
    // The end of a command line that would sample the same thing.
    std::string target = "-- ./program";
    std::vector<std::string> notes{};
    std::vector<core_counts> cores{};
};

} // namespace chainpmu::cli::why
