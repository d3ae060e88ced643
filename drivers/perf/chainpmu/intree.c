// SPDX-License-Identifier: GPL-2.0
/*
 * The in-tree driver is built in and cannot be unbound, but it keeps off any
 * counter whose bit is set in its per-CPU used_mask. It changes that mask only
 * on its own CPU with interrupts disabled, as we do, so a counter that we see
 * free stays free until we reserve it.
 */

#include <linux/perf/arm_pmu.h>

#include "compat.h"
#include "intree.h"

int chainpmu_intree_adapt(struct arm_pmu *intree, struct chainpmu_hw *hw)
{
	if (!COMPAT_INTREE_SHARES_V3P9 && hw->version >= PMUV3_VERSION_V3P9) {
		pr_err("this kernel's %s cannot share a PMUv3p9, and counts in 64 bits itself\n",
		       intree->name);
		return -EOPNOTSUPP;
	}

	/* It neither resets nor restarts the PMU for a counter that it does not know of. */
	hw->counters &= ror32(compat_intree_counters(intree), COMPAT_INTREE_ROTATION);
	return 0;
}

u32 chainpmu_intree_type(struct arm_pmu *intree)
{
	return intree->pmu.type;
}

unsigned long *chainpmu_intree_used_mask(struct arm_pmu *intree)
{
	return this_cpu_ptr(intree->hw_events)->used_mask;
}

void chainpmu_intree_run(struct arm_pmu *intree)
{
	/* Cutting its pause short would skew its groups. */
	if (compat_pmu_is_disabled(&intree->pmu) || chainpmu_hw_is_running())
		return;

	/* Not just PMCR.E: it leaves user access granted after its last event, until this call. */
	intree->start(intree);
}

/* Only it can do this right on a KVM host, where a guest's value may be in the register. */
void chainpmu_intree_update_user_access(struct arm_pmu *intree)
{
	intree->start(intree);
	if (compat_pmu_is_disabled(&intree->pmu))
		intree->stop(intree);	/* goes on with its own pause */
}
