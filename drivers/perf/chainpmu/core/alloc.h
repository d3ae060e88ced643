/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Chooses counters. Members of a group are placed one at a time and never
 * moved, yet any group that can fit does fit, in any order, because:
 *
 * - a single takes a counter that is in no free pair before it breaks one;
 * - the cycle counter goes to the member that would otherwise need a pair.
 */
#ifndef CHAINPMU_CORE_ALLOC_H
#define CHAINPMU_CORE_ALLOC_H

#include "counter.h"
#include "request.h"

/*
 * The counters that @request must keep off because @other, which may be itself,
 * is in its group. One rdpmc member confines them all to the set @viewable.
 */
u32 chainpmu_withheld(const struct chainpmu_hw *hw, u32 viewable,
		      const struct chainpmu_request *request, const struct chainpmu_request *other);

/* If not, chainpmu_withheld() is empty for any group. */
static inline bool chainpmu_group_matters(const struct chainpmu_hw *hw, u32 viewable,
					  const struct chainpmu_request *request)
{
	return (request->event == PMUV3_CPU_CYCLES && !request->is_long) ||
	       hw->counters & ~viewable;
}

/* Fills in @slot from the set @free, or returns false. */
bool chainpmu_place(const struct chainpmu_hw *hw, u32 free,
		    const struct chainpmu_request *request, struct chainpmu_slot *slot);

bool chainpmu_group_fits(const struct chainpmu_hw *hw, u32 viewable, u32 free,
			 const struct chainpmu_request *const *members, unsigned int count);

#endif /* CHAINPMU_CORE_ALLOC_H */
