// SPDX-License-Identifier: GPL-2.0

#include <linux/err.h>
#include <linux/perf/arm_pmu.h>
#include <linux/sched.h>

#include "../compat.h"
#include "../core/pmuv3.h"
#include "ask_intree.h"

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

	/* It has no module, so it outlives the event. One that does is no struct arm_pmu. */
	if (pmu->module || pmu->task_ctx_nr != perf_hw_context) {
		pr_err("cannot share the counters with the PMU driver %s\n", pmu->name);
		return ERR_PTR(-EBUSY);
	}
	return to_arm_pmu(pmu);
}

/* The switch decides whether an rdpmc event is shown its counter. */
bool chainpmu_intree_allows_user_access(struct arm_pmu *intree)
{
	static struct perf_event reader = {
		.hw = { .flags = COMPAT_FLAG_USER_READ, .idx = 1 },
	};

	return intree->pmu.event_idx(&reader);
}
