// SPDX-License-Identifier: GPL-2.0

#include "alloc.h"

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
