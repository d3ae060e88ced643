// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>

#include "view.h"

/* libperf reads counter 13 for 12, and 12 for 13. */
#define SWAPPED_BY_LIBPERF	0x3000U

struct chainpmu_view chainpmu_view_of(const struct chainpmu_slot *slot, u64 position,
				      bool knows_pairs)
{
	struct chainpmu_view view = { .position = position };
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

u32 chainpmu_viewable_counters(const struct chainpmu_hw *kinds, unsigned int nr_kinds)
{
	u32 counters = ~SWAPPED_BY_LIBPERF;

	/* A reader can migrate between learning its counter and reading it. */
	while (nr_kinds--)
		counters &= kinds[nr_kinds].counters;
	return counters;
}
