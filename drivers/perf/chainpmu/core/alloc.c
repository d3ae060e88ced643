// SPDX-License-Identifier: GPL-2.0

#include "alloc.h"

bool chainpmu_group_fits(const struct chainpmu_hw *hw, u32 viewable, u32 free,
			 const struct chainpmu_request *const *members, unsigned int count)
{
	bool has_pair = false, has_cycles = false;
	struct chainpmu_slot slot;
	unsigned int i, j;

	for (i = 0; i < count; i++) {
		u32 offered = free & ~chainpmu_spared(free, members[i]);

		for (j = 0; j < count; j++)
			offered &= ~chainpmu_withheld(hw, viewable, members[i], members[j]);
		if (!chainpmu_place(hw, offered, members[i], &slot))
			return false;
		free &= ~slot.counters;
		has_pair |= slot.way == CHAINPMU_CHAINED;
		has_cycles |= members[i]->event == PMUV3_CPU_CYCLES &&
			      slot.index != PMUV3_CYCLE_INDEX;
	}
	return free || has_pair || !has_cycles || !chainpmu_host_may_run_out(hw);
}
