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

static inline bool chainpmu_needs_pair(const struct chainpmu_hw *hw,
				       const struct chainpmu_request *request)
{
	return request->is_long && chainpmu_hw_chains(hw);
}

/*
 * The counters that @request must keep off because @other, which may be itself,
 * is in its group. One rdpmc member confines them all to the set @viewable.
 */
static __always_inline u32 chainpmu_withheld(const struct chainpmu_hw *hw, u32 viewable,
					     const struct chainpmu_request *request,
					     const struct chainpmu_request *other)
{
	u32 withheld = other->rdpmc ? hw->counters & ~viewable : 0;

	if (chainpmu_needs_pair(hw, other) && chainpmu_request_fits_cycle_counter(other) &&
	    !chainpmu_needs_pair(hw, request) && chainpmu_request_fits_cycle_counter(request))
		withheld |= PMUV3_CYCLE_COUNTER;
	return withheld && chainpmu_request_counts_on(other, hw) ? withheld : 0;
}

/* Takes the highest candidate, since the in-tree driver fills from the bottom. */
static inline bool chainpmu_take(u32 candidates, enum chainpmu_way way,
				 struct chainpmu_slot *slot)
{
	if (!candidates)
		return false;

	slot->index = port_highest_bit(candidates);
	slot->counters = (way == CHAINPMU_CHAINED ? 3U : 1U) << slot->index;
	slot->way = way;
	return true;
}

/* Fills in @slot from the set @free, or returns false. */
static __always_inline bool chainpmu_place(const struct chainpmu_hw *hw, u32 free,
					   const struct chainpmu_request *request,
					   struct chainpmu_slot *slot)
{
	u32 singles = free & PMUV3_EVENT_COUNTERS;
	u32 pairs = singles & (singles >> 1) & PMUV3_EVEN_COUNTERS;
	u32 unpaired = singles & ~(pairs | pairs << 1);

	if (chainpmu_request_fits_cycle_counter(request) && free & PMUV3_CYCLE_COUNTER)
		return chainpmu_take(PMUV3_CYCLE_COUNTER, CHAINPMU_NATIVE, slot);

	if (chainpmu_needs_pair(hw, request))
		return chainpmu_take(pairs, CHAINPMU_CHAINED, slot);

	if (unpaired)
		singles = unpaired;
	if (chainpmu_hw_has_64bit_counters(hw))
		return chainpmu_take(singles, CHAINPMU_NATIVE, slot);
	return chainpmu_take(singles, CHAINPMU_WIDENED, slot);
}

/* If not, chainpmu_withheld() is empty for any group. */
static inline bool chainpmu_group_matters(const struct chainpmu_hw *hw, u32 viewable,
					  const struct chainpmu_request *request)
{
	return (request->event == PMUV3_CPU_CYCLES && !request->is_long) ||
	       hw->counters & ~viewable;
}

bool chainpmu_group_fits(const struct chainpmu_hw *hw, u32 viewable, u32 free,
			 const struct chainpmu_request *const *members, unsigned int count);

#endif /* CHAINPMU_CORE_ALLOC_H */
