// SPDX-License-Identifier: MIT
// From what "perf stat" printed to the clock, and to the counts of each type of core.
#pragma once

#include "observation.hpp"

namespace chainpmu::cli::why {

// What the user says of perf's counts. Each may be empty, or 0.
struct perf_hints {
    // The core, where the PMU's name does not say it.
    std::string cpu{};
    // The only PMU to look at.
    std::string pmu{};
    std::uint64_t slots = 0;
};

// `file` is for messages.
observation read_perf_counts(const std::string& text, const std::filesystem::path& file,
                             const perf_hints& hints);

} // namespace chainpmu::cli::why
