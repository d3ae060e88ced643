// SPDX-License-Identifier: GPL-2.0

#include <linux/err.h>
#include <linux/perf/arm_pmu.h>
#include <linux/sched.h>

#include "intree.h"
#include "kernel/compat.h"

static struct perf_event *open_disabled(int cpu, u32 type, u64 config)
{
	struct perf_event_attr attr = {
		.type = type,
		.size = sizeof(attr),
		.config = config,
		.disabled = 1,
		.exclude_guest = 1,	/* Apple's driver insists */
	};

	return perf_event_create_kernel_counter(&attr, cpu, cpu < 0 ? current : NULL, NULL, NULL);
}

/* No kernel exports the driver's PMUs, so we see which of them takes an event. */
struct arm_pmu *chainpmu_intree_find(int cpu)
{
	/* Raw, because a generic event is refused if a hypervisor hides it from PMCEID. */
	struct perf_event *event = open_disabled(cpu, PERF_TYPE_RAW, PMUV3_CPU_CYCLES);
	struct pmu *pmu;

	/* Once we have taken over, a raw event for a new CPU is offered to one cluster only. */
	if (PTR_ERR_OR_ZERO(event) == -ENOENT)
		event = open_disabled(cpu, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
	if (IS_ERR(event))
		return PTR_ERR(event) == -ENOENT ? NULL : ERR_CAST(event);

	pmu = event->pmu;
	perf_event_release_kernel(event);

	/* A PMU that has a module is no struct arm_pmu, and might not outlive the event. */
	if (pmu->module || pmu->task_ctx_nr != perf_hw_context) {
		pr_err("cannot share the counters with the PMU driver %s\n", pmu->name);
		return ERR_PTR(-EBUSY);
	}
	return to_arm_pmu(pmu);
}

static u32 counters_of(const struct arm_pmu *intree)
{
	return ror32(compat_intree_counters(intree), COMPAT_INTREE_ROTATION);
}

int chainpmu_intree_adapt(struct arm_pmu *intree, struct chainpmu_hw *hw)
{
	if (!COMPAT_INTREE_SHARES_V3P9 && hw->version >= PMUV3_VERSION_V3P9) {
		pr_err("this kernel's %s cannot share a PMUv3p9, and counts in 64 bits itself\n",
		       intree->name);
		return -EOPNOTSUPP;
	}

	/* The driver neither resets nor restarts the PMU for a counter that it does not know. */
	hw->counters &= counters_of(intree);
	/* Nor does it open the cycle counter to user space if it avoids that counter. */
	if (compat_intree_avoids_cycle_counter(intree))
		hw->counters &= ~PMUV3_CYCLE_COUNTER;
	return 0;
}

struct pmu *chainpmu_intree_pmu(struct arm_pmu *intree)
{
	return &intree->pmu;
}

struct perf_event *chainpmu_intree_event_on(struct arm_pmu *intree, unsigned int id, u32 index)
{
	struct pmu_hw_events *events = per_cpu_ptr(intree->hw_events, id);

	return READ_ONCE(events->events[(index + COMPAT_INTREE_ROTATION) % PMUV3_MAX_COUNTERS]);
}

unsigned long *chainpmu_intree_used_mask(struct arm_pmu *intree)
{
	return this_cpu_ptr(intree->hw_events)->used_mask;
}

u32 chainpmu_intree_unused(struct arm_pmu *intree)
{
	return counters_of(intree) & ~port_read_used(chainpmu_intree_used_mask(intree));
}

void chainpmu_intree_start(struct arm_pmu *intree)
{
	intree->start(intree);
	/* If the driver had paused the PMU, it must find it paused. */
	if (compat_pmu_is_disabled(&intree->pmu))
		intree->stop(intree);
}

/* The perf core need not know: the event is still active, and keeps its count and its period. */
void chainpmu_intree_move(struct arm_pmu *intree, struct perf_event *event, u32 avoided)
{
	unsigned long *used_mask = chainpmu_intree_used_mask(intree);
	bool is_throttled;
	int err;

	/* As around the driver's own scheduling, this holds off its interrupt, even as an NMI. */
	intree->stop(intree);
	is_throttled = event->hw.state & PERF_HES_STOPPED;
	intree->pmu.del(event, 0);

	/* Start even a throttled event, or its next read would use the new counter's old value. */
	port_reserve(used_mask, avoided);
	err = intree->pmu.add(event, PERF_EF_START);
	port_release(used_mask, avoided);
	if (err)
		WARN_ON_ONCE(intree->pmu.add(event, PERF_EF_START));
	if (is_throttled)
		intree->pmu.stop(event, 0);
	chainpmu_intree_run(intree);
}
