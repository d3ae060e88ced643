/* SPDX-License-Identifier: GPL-2.0 */
/* Looks for proof that the in-tree driver is broken. */
#ifndef CHAINPMU_INTREE_CHECK_H
#define CHAINPMU_INTREE_CHECK_H

#include <linux/types.h>

enum chainpmu_intree_state {
	CHAINPMU_INTREE_ABSENT,
	CHAINPMU_INTREE_WORKS,
	CHAINPMU_INTREE_UNTESTED,
	CHAINPMU_INTREE_NO_INTERRUPT,
	CHAINPMU_INTREE_MISSING_CPUS,
};

/* Judges by the online CPUs. Call once they are ready, and before any event of ours exists. */
enum chainpmu_intree_state chainpmu_check_intree(bool may_force_overflows);

#endif /* CHAINPMU_INTREE_CHECK_H */
