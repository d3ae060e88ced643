// SPDX-License-Identifier: MIT
// The statistics of benchmark(), over one event's batches.
#pragma once

#include "resolve/event_spec.hpp"

#include <chainpmu/benchmark.hpp>

namespace chainpmu::detail {

// Whether a settled event counts instructions or branches, of which the loop's add to the work's.
// Cycles, stalls and times do not add up so: a core runs the loop while the work waits.
bool counts_operations(const event_spec& event);

// `counts` are of batches of `calls` calls, and `overhead` is what to take off each.
cost_per_call summarize_batches(std::vector<std::uint64_t> counts, std::uint64_t overhead,
                                std::uint64_t calls, double precision);

} // namespace chainpmu::detail
