// SPDX-License-Identifier: GPL-2.0

#include "view.h"

/* libperf reads counter 13 for 12, and 12 for 13. */
#define SWAPPED_BY_LIBPERF	0x3000U

u32 chainpmu_viewable_counters(const struct chainpmu_hw *kinds, unsigned int nr_kinds)
{
	u32 counters = ~SWAPPED_BY_LIBPERF;

	/* A reader can migrate between learning its counter and reading it. */
	while (nr_kinds--)
		counters &= kinds[nr_kinds].counters;
	return counters;
}
