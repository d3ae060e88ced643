// SPDX-License-Identifier: MIT
// Direct reads around a call, with as little as can be between them and it.
#pragma once

#include <chainpmu/detail/direct_reader.hpp>

namespace chainpmu::detail {

// After a read that failed, the general way takes over from there.
enum class progress { nothing, called, finished };

// Only the readers' own thread may call it. `values` gets those before the call, and then those
// after.
using quick_measure = progress (*)(direct_reader* readers, void (*call)(void*), void* context,
                                   __u64* values);

inline constexpr std::size_t most_quick_events = 8;

// Null for more events than that, and on other processors.
quick_measure quick_measure_for(std::size_t events, bool has_pairs);

} // namespace chainpmu::detail
