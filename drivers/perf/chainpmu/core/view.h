/* SPDX-License-Identifier: GPL-2.0 */
/* How a counter is shown to a task that reads it directly. The uapi header has the protocol. */
#ifndef CHAINPMU_CORE_VIEW_H
#define CHAINPMU_CORE_VIEW_H

#include <linux/chainpmu.h>

#include "counter.h"

struct chainpmu_view {
	u64 position;	/* what a reader would make of the counter now */
	u32 index;	/* for the mapped page */
	bool is_signed;	/* the reader extends the sign of 32 bits, instead of taking all 64 */
};

/* The view of a widened counter holds for 2^31 events at least, and the others for good. */
static __always_inline struct chainpmu_view chainpmu_view_of(const struct chainpmu_slot *slot,
							     u64 position, bool knows_pairs)
{
	struct chainpmu_view view = { .position = position, .index = 0, .is_signed = false };
	u32 method = CHAINPMU_READ_WHOLE;

	if (slot->way == CHAINPMU_CHAINED)
		method = CHAINPMU_READ_PAIR;

	/*
	 * Taken whole, 32 bits jump at 0. With the sign extended, they jump at 2^31.
	 * Showing whichever jump is behind us spares writing to a running counter.
	 */
	if (slot->way == CHAINPMU_WIDENED) {
		view.position = (u64)(s64)(s32)position;
		view.is_signed = (s32)position < 0;
		if (view.is_signed && knows_pairs)
			method = CHAINPMU_READ_SIGNED;
	}

	view.index = CHAINPMU_INDEX(method, slot->index);
	return view;
}

/* libperf reads counter 13 for 12, and 12 for 13, so those two are never shown. */
#define CHAINPMU_VIEWABLE_COUNTERS	(~0x3000U)

#endif /* CHAINPMU_CORE_VIEW_H */
