/* SPDX-License-Identifier: GPL-2.0 */
/* kernel.perf_user_access: the in-tree driver's, or ours where that has no CPU. */
#ifndef CHAINPMU_ACCESS_SWITCH_H
#define CHAINPMU_ACCESS_SWITCH_H

#include "cpu.h"
#include "quirks/ask_intree.h"

extern int chainpmu_own_switch;

/* @switched_off is called, and may sleep, after each write of 0 to a switch of ours. */
void chainpmu_access_switch_init(void (*switched_off)(void));
void chainpmu_access_switch_exit(void);

/* Is there a switch? */
bool chainpmu_access_is_possible(void);

/* Is it on? */
static inline bool chainpmu_access_is_allowed(void)
{
	struct arm_pmu *intree = chainpmu_any_intree();

	return intree ? chainpmu_intree_allows_user_access(intree) : READ_ONCE(chainpmu_own_switch);
}

#endif /* CHAINPMU_ACCESS_SWITCH_H */
