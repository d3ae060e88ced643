/* SPDX-License-Identifier: GPL-2.0 */
/* How a counter is shown to a task that reads it directly. The uapi header has the protocol. */
#ifndef CHAINPMU_CORE_VIEW_H
#define CHAINPMU_CORE_VIEW_H

#include "counter.h"

struct chainpmu_view {
	u64 position;	/* what a reader would make of the counter now */
	u32 index;	/* for the mapped page */
	bool is_signed;	/* the reader extends the sign of 32 bits, instead of taking all 64 */
};

/* The view of a widened counter holds for 2^31 events at least, and the others for good. */
struct chainpmu_view chainpmu_view_of(const struct chainpmu_slot *slot, u64 position,
				      bool knows_pairs);

/* The counters that may be shown on a machine with these kinds of core. */
u32 chainpmu_viewable_counters(const struct chainpmu_hw *kinds, unsigned int nr_kinds);

#endif /* CHAINPMU_CORE_VIEW_H */
