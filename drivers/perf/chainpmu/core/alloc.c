// SPDX-License-Identifier: GPL-2.0

#include "alloc.h"

static bool needs_pair(const struct chainpmu_hw *hw, const struct chainpmu_request *request)
{
	return request->is_long && chainpmu_hw_chains(hw);
}

u32 chainpmu_withheld(const struct chainpmu_hw *hw, u32 viewable,
		      const struct chainpmu_request *request, const struct chainpmu_request *other)
{
	u32 withheld = 0;

	if (!chainpmu_request_counts_on(other, hw))
		return 0;

	if (other->rdpmc)
		withheld |= hw->counters & ~viewable;
	if (request->event == PMUV3_CPU_CYCLES && !needs_pair(hw, request) &&
	    other->event == PMUV3_CPU_CYCLES && needs_pair(hw, other))
		withheld |= PMUV3_CYCLE_COUNTER;
	return withheld;
}

/* Takes the highest candidate, since the in-tree driver fills from the bottom. */
static bool take(u32 candidates, enum chainpmu_way way, struct chainpmu_slot *slot)
{
	if (!candidates)
		return false;

	slot->index = port_highest_bit(candidates);
	slot->counters = (way == CHAINPMU_CHAINED ? 3U : 1U) << slot->index;
	slot->way = way;
	return true;
}

bool chainpmu_place(const struct chainpmu_hw *hw, u32 free,
		    const struct chainpmu_request *request, struct chainpmu_slot *slot)
{
	u32 singles = free & PMUV3_EVENT_COUNTERS;
	u32 pairs = singles & (singles >> 1) & PMUV3_EVEN_COUNTERS;
	u32 unpaired = singles & ~(pairs | pairs << 1);

	if (request->event == PMUV3_CPU_CYCLES && free & PMUV3_CYCLE_COUNTER)
		return take(PMUV3_CYCLE_COUNTER, CHAINPMU_NATIVE, slot);

	if (needs_pair(hw, request))
		return take(pairs, CHAINPMU_CHAINED, slot);

	return take(unpaired ? unpaired : singles,
		    chainpmu_hw_has_64bit_counters(hw) ? CHAINPMU_NATIVE : CHAINPMU_WIDENED, slot);
}

bool chainpmu_group_fits(const struct chainpmu_hw *hw, u32 viewable, u32 free,
			 const struct chainpmu_request *const *members, unsigned int count)
{
	struct chainpmu_slot slot;
	unsigned int i, j;

	for (i = 0; i < count; i++) {
		u32 offered = free;

		for (j = 0; j < count; j++)
			offered &= ~chainpmu_withheld(hw, viewable, members[i], members[j]);
		if (!chainpmu_place(hw, offered, members[i], &slot))
			return false;
		free &= ~slot.counters;
	}
	return true;
}
