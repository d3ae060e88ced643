// SPDX-License-Identifier: MIT
// The times and counts that "chainpmu why" explains, wherever they come from.
#pragma once

#include "metrics/evaluation.hpp"
#include "metrics/metric_table.hpp"
#include "time_spent.hpp"

namespace chainpmu::cli::why {

namespace metrics = detail::metrics;

struct core_counts {
    metrics::core core;
    // Where it is: "CPUs 0-3", a PMU's name, or empty.
    std::string cpus{};
    metrics::counts counts{};
    // What was not counted and how to count it, or empty. It matters only if this core does.
    std::string gap{};
};

struct observation {
    // "'ls -l'", "process 1" or a file's name.
    std::string subject{};
    // The end of a command line that would sample the same thing.
    std::string target = "-- ./program";
    std::vector<std::string> notes{};
    std::optional<time_spent> time{};
    bool counts_kernel = true;
    std::vector<core_counts> cores{};
};

// Each group has an estimate of its own. This is the one with the longest turn, or null.
const metrics::event_count* cycles_in(const metrics::counts& counts);

// A type of core with less of the cycles than this gets no diagnosis.
inline constexpr double negligible_percent = 5;

} // namespace chainpmu::cli::why
