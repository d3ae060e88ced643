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

/* The counter of the set @free that @request must leave to others, if any. */
static inline u32 chainpmu_spared(u32 free, const struct chainpmu_request *request)
{
	free &= PMUV3_EVENT_COUNTERS;
	return request->spares_a_counter ? free & -free : 0;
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

/*
 * Can a guest that uses every counter ask for more than its host has? The host may give its cycle
 * counter to an event counter that counts cycles. The guest's cycle counter then needs a pair,
 * and without one it stands still. A guest with fewer than the usual six has left the host some.
 */
static inline bool chainpmu_host_may_run_out(const struct chainpmu_hw *hw)
{
	return hw->is_virtual && !chainpmu_hw_has_64bit_counters(hw) &&
	       hw->counters & PMUV3_CYCLE_COUNTER && hw->counters & 1U << 5;
}

bool chainpmu_group_fits(const struct chainpmu_hw *hw, u32 viewable, u32 free,
			 const struct chainpmu_request *const *members, unsigned int count);

/* The in-tree driver fills from the bottom. */
static inline u32 chainpmu_lowest_counters(u32 counters, unsigned int count)
{
	u32 rest = counters;

	for (; rest && count; count--)
		rest &= rest - 1;
	return counters & ~rest;
}

static inline u32 chainpmu_lower_half(u32 counters)
{
	unsigned int count = 0;
	u32 rest;

	for (rest = counters; rest; rest &= rest - 1)
		count++;
	return chainpmu_lowest_counters(counters, (count + 1) / 2);
}

/*
 * The set to lend next to the in-tree driver, which has been lent @lent and is using @theirs.
 * It cannot be made to give one back, so it is offered all only if half are no use.
 */
static inline u32 chainpmu_next_loan(u32 counters, u32 lent, u32 theirs, bool is_waiting)
{
	u32 half = chainpmu_lower_half(counters);

	if (!is_waiting)
		return lent & theirs;
	if (theirs || (lent & half) != half)
		return half;
	/* If even all the counters were no use, our events get them back. */
	return lent == counters ? 0 : counters;
}

#endif /* CHAINPMU_CORE_ALLOC_H */
