// SPDX-License-Identifier: MIT
// The statistics of benchmark(), over one event's batches.
#pragma once

#include <chainpmu/benchmark.hpp>

namespace chainpmu::detail {

// `counts` are of batches of `calls` calls, and `overhead` that of such a batch of empty calls.
cost_per_call summarize_batches(std::vector<std::uint64_t> counts, std::uint64_t overhead,
                                std::uint64_t calls, double precision);

} // namespace chainpmu::detail
