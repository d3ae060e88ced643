// SPDX-License-Identifier: MIT
// Opening a sampler of call stacks: what "chainpmu record" and the trial of "chainpmu doctor"
// share.
#pragma once

#include "machine/system.hpp"
#include "support/error.hpp"

#include <chainpmu/sampler.hpp>

namespace chainpmu::cli::measure {

// With call chains and mappings, at the default frequency.
sampling stack_sampling();

// Returns open(SIZE) for the largest of `size`, its half and so on that this user may lock.
auto with_lockable_buffers(std::size_t size, const auto& open)
{
    for (;; size /= 2) {
        try {
            return open(size);
        } catch (const lock_limit_error&) {
            if (size <= detail::page_size()) {
                throw;
            }
        }
    }
}

struct sample_source {
    chainpmu::sampler sampler;
};

// Samples the target's children too, and the kernel if this user may.
sample_source open_source(const std::string& event, sampling how, const target& whom,
                          bool start_on_exec);

} // namespace chainpmu::cli::measure
