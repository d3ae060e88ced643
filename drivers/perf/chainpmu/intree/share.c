// SPDX-License-Identifier: GPL-2.0

#include <linux/err.h>
#include <linux/perf/arm_pmu.h>
#include <linux/sched.h>

#include "intree.h"
#include "kernel/private.h"

#ifdef HAVE_ARM_PMUV3_H
#include <linux/perf/arm_pmuv3.h>
#endif

/* The driver's own methods, which are the same for each of its PMUs. */
static int (*own_event_init)(struct perf_event *event);
static void (*own_enable)(struct perf_event *event);

/* No kernel exports the driver's PMUs, so we see which of them takes an event. */
struct arm_pmu *chainpmu_intree_find(int cpu)
{
	struct perf_event_attr attr = {
		/* A generic event is refused if a hypervisor hides it from PMCEID. */
		.type = PERF_TYPE_RAW,
		.size = sizeof(attr),
		.config = PMUV3_CPU_CYCLES,
		.disabled = 1,
		.exclude_guest = 1,	/* Apple's driver insists */
	};
	struct perf_event *event;
	struct pmu *pmu;

	event = perf_event_create_kernel_counter(&attr, cpu, cpu < 0 ? current : NULL, NULL, NULL);
	if (IS_ERR(event))
		return PTR_ERR(event) == -ENOENT ? NULL : ERR_CAST(event);

	pmu = event->pmu;
	perf_event_release_kernel(event);

	/* A PMU that has a module is no struct arm_pmu, and might not outlive the event. */
	if (pmu->module || pmu->task_ctx_nr != perf_hw_context) {
		pr_err("cannot share the counters with the PMU driver %s\n", pmu->name);
		return ERR_PTR(-EBUSY);
	}

	if (!own_event_init) {
		own_event_init = pmu->event_init;
		own_enable = to_arm_pmu(pmu)->enable;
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

bool chainpmu_intree_has_every_cpu(struct arm_pmu *intree)
{
	return cpumask_subset(cpu_present_mask, &intree->supported_cpus);
}

bool chainpmu_intree_knows_thresholds(void)
{
#ifdef ARMV8_PMU_EVTYPE_TH
	return true;
#else
	return false;
#endif
}

bool chainpmu_intree_has_irq(struct arm_pmu *intree)
{
	return this_cpu_ptr(intree->hw_events)->irq;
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

void chainpmu_intree_stop(struct arm_pmu *intree)
{
	intree->stop(intree);
}

bool chainpmu_intree_handle_overflows(struct arm_pmu *intree)
{
	return intree->handle_irq(intree) == IRQ_HANDLED;
}

void chainpmu_intree_read_events(struct arm_pmu *intree)
{
	struct pmu_hw_events *events = this_cpu_ptr(intree->hw_events);
	unsigned int index;

	for (index = 0; index < ARRAY_SIZE(events->events); index++) {
		struct perf_event *event = events->events[index];

		/* After a read, the next update of a direct reader's page would be 2^32 off. */
		if (event && !(event->hw.state & PERF_HES_STOPPED) &&
		    (!(event->hw.flags & COMPAT_FLAG_USER_READ) || is_sampling_event(event)))
			intree->pmu.read(event);
	}
}

int chainpmu_intree_own_event_init(struct perf_event *event)
{
	return own_event_init(event);
}

void chainpmu_intree_own_enable(struct perf_event *event)
{
	own_enable(event);
}

void chainpmu_intree_hook(struct chainpmu_cpu *cpu, int (*event_init)(struct perf_event *event),
			  void (*enable)(struct perf_event *event))
{
	struct arm_pmu *intree = cpu->intree;

	private_set_method(&intree->pmu.event_init, event_init);
	/* A line that we have found can still be given up. */
	if (cpu->interrupt != CHAINPMU_INTERRUPT_NAMED)
		private_set_method(&intree->enable, enable);

	if (cpu->interrupt == CHAINPMU_INTERRUPT_FOUND &&
	    intree->pmu.capabilities & PERF_PMU_CAP_NO_INTERRUPT) {
		cpu->lets_intree_sample = true;
		private_allow_sampling(&intree->pmu, true);
	}
}

void chainpmu_intree_unhook(struct chainpmu_cpu *cpu)
{
	private_set_method(&cpu->intree->pmu.event_init, own_event_init);
	private_set_method(&cpu->intree->enable, own_enable);
	if (cpu->lets_intree_sample)
		private_allow_sampling(&cpu->intree->pmu, false);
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
