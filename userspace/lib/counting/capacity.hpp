// SPDX-License-Identifier: MIT
// How many events fit on the counters, found by trying: not every driver says.
#pragma once

#include <cstddef>

namespace chainpmu::detail {

// The most events that the kernel accepts as one group, or 0 if it accepts none.
std::size_t largest_group();

// How many events really count at once beside cycles, now. A pinned event of somebody else's can
// make that fewer than a group may have.
std::size_t free_counters();

} // namespace chainpmu::detail
