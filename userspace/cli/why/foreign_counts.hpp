// SPDX-License-Identifier: MIT
// Making the most of counts that were chosen elsewhere: by perf, a user or an older release.
#pragma once

#include "observation.hpp"

namespace chainpmu::cli::why {

// Lets an event stand in for one that formulas name and the counts lack, and notes the events that
// the counts prove the core to have. perf counts 0 of an event that a core lacks, whereas chainpmu
// saves no count of it, so that there `zero_is_proof`.
void adopt(core_counts& foreign, bool zero_is_proof);

// A name gives no revision, and a Neoverse N2's formulas depend on it. Its slots tell: until r0p3
// they add up to one more in each cycle than it has.
void find_revision(core_counts& foreign);

} // namespace chainpmu::cli::why
