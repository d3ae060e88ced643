// SPDX-License-Identifier: MIT
// Opening a sampler of call stacks. "chainpmu doctor" tries just what "chainpmu record" will do.
#pragma once

#include <chainpmu/sampler.hpp>

namespace chainpmu::cli::measure {

struct sample_source {
    chainpmu::sampler sampler;
    // How often to drain the sampler, so that its buffers do not fill.
    std::chrono::microseconds drain_interval;
    // False if this user may not sample the kernel.
    bool has_kernel;
};

// With call chains and mappings, at the default frequency.
sampling stack_sampling();

// Samples the target's children too. Takes smaller buffers if the user may not lock the usual ones.
sample_source open_source(const std::string& event, sampling how, const target& whom,
                          bool start_on_exec);

} // namespace chainpmu::cli::measure
