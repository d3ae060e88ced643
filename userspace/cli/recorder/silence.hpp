// SPDX-License-Identifier: MIT
// Why a recording has no samples.
#pragma once

#include "procfs.hpp"

namespace chainpmu::cli::recorder {

struct silent_run {
    perf_event_attr attr;
    bool may_sample_kernel;
    bool ended_in_delay;
    double elapsed_seconds;
    // Empty for whole CPUs.
    std::optional<processor_time> used;
    // Sampled or not.
    std::uint64_t events;
};

// The cause, and what to do.
std::string explain_silence(const silent_run& run);

} // namespace chainpmu::cli::recorder
