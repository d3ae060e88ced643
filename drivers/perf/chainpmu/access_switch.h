/* SPDX-License-Identifier: GPL-2.0 */
/* kernel.perf_user_access: the in-tree driver's, or ours where that has none. */
#ifndef CHAINPMU_ACCESS_SWITCH_H
#define CHAINPMU_ACCESS_SWITCH_H

#include "compat.h"
#include "cpu.h"
#include "quirks/ask_intree.h"

extern int chainpmu_own_switch;

/* @switched is called, and may sleep, after each write to a switch of ours. */
void chainpmu_access_switch_init(void (*switched)(bool on));
void chainpmu_access_switch_exit(void);

/* Is there a switch? */
bool chainpmu_access_is_possible(void);

/* Is it on? */
static inline bool chainpmu_access_is_allowed(void)
{
	struct arm_pmu *intree = COMPAT_INTREE_GRANTS_ACCESS ? chainpmu_any_intree() : NULL;

	return intree ? chainpmu_intree_allows_user_access(intree) : READ_ONCE(chainpmu_own_switch);
}

#endif /* CHAINPMU_ACCESS_SWITCH_H */
