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

static u32 counters_of(const struct arm_pmu *intree)
{
	return ror32(compat_intree_counters(intree), COMPAT_INTREE_ROTATION);
}

static struct perf_event *event_on(struct pmu_hw_events *events, unsigned int index)
{
	return READ_ONCE(events->events[(index + COMPAT_INTREE_ROTATION) % PMUV3_MAX_COUNTERS]);
}

int chainpmu_intree_adapt(struct arm_pmu *intree, struct chainpmu_hw *hw)
{
	if (!COMPAT_INTREE_SHARES_V3P9 && hw->version >= PMUV3_VERSION_V3P9) {
		pr_err("this kernel's %s cannot share a PMUv3p9, and counts in 64 bits itself\n",
		       intree->name);
		return -EOPNOTSUPP;
	}

	/* It neither resets nor restarts the PMU for a counter that it does not know of. */
	hw->counters &= counters_of(intree);
	/* It would not open that one to user space. */
	if (compat_intree_avoids_cycle_counter(intree))
		hw->counters &= ~PMUV3_CYCLE_COUNTER;
	return 0;
}

u32 chainpmu_intree_type(struct arm_pmu *intree)
{
	return intree->pmu.type;
}

/* Not from used_mask, which has our counters too. */
u32 chainpmu_intree_busy(struct arm_pmu *intree, unsigned int id)
{
	struct pmu_hw_events *events = per_cpu_ptr(intree->hw_events, id);
	unsigned int index;
	u32 busy = 0;

	for (index = 0; index < PMUV3_MAX_COUNTERS; index++) {
		if (event_on(events, index))
			busy |= BIT(index);
	}
	return busy;
}

unsigned long *chainpmu_intree_used_mask(struct arm_pmu *intree)
{
	return this_cpu_ptr(intree->hw_events)->used_mask;
}

void chainpmu_intree_run(struct arm_pmu *intree)
{
	/* Cutting its pause short would skew its groups. */
	if (compat_pmu_is_disabled(&intree->pmu))
		return;

	/* Not just PMCR.E: it leaves user access granted after its last event, until this call. */
	intree->start(intree);
}

bool chainpmu_intree_is_waiting(struct arm_pmu *intree)
{
	return compat_pmu_is_rotating(&intree->pmu);
}

bool chainpmu_intree_competes_with(struct arm_pmu *intree, const struct perf_event *event)
{
	return compat_pmu_has_events(&intree->pmu, event->ctx);
}

u32 chainpmu_intree_unused(struct arm_pmu *intree)
{
	return counters_of(intree) & ~chainpmu_intree_used(chainpmu_intree_used_mask(intree));
}

struct perf_event *chainpmu_intree_event_on(struct arm_pmu *intree, unsigned int index)
{
	return event_on(this_cpu_ptr(intree->hw_events), index);
}

/* The perf core need not know: the event stays scheduled, and keeps its count and its period. */
void chainpmu_intree_move(struct arm_pmu *intree, struct perf_event *event, u32 avoided)
{
	unsigned long *used_mask = chainpmu_intree_used_mask(intree);
	int flags, err;

	/* As around its own scheduling, this keeps its interrupt away, which can be an NMI. */
	intree->stop(intree);
	flags = event->hw.state & PERF_HES_STOPPED ? 0 : PERF_EF_START;
	intree->pmu.del(event, 0);

	chainpmu_intree_reserve(used_mask, avoided);
	err = intree->pmu.add(event, flags);
	chainpmu_intree_release(used_mask, avoided);
	if (err)
		WARN_ON_ONCE(intree->pmu.add(event, flags));
	chainpmu_intree_run(intree);
}

/* Only it can do this right on a KVM host, where a guest's value may be in the register. */
void chainpmu_intree_update_user_access(struct arm_pmu *intree)
{
	intree->start(intree);
	if (compat_pmu_is_disabled(&intree->pmu))
		intree->stop(intree);	/* goes on with its own pause */
}
