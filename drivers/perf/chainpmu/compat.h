/* SPDX-License-Identifier: GPL-2.0 */
/* The only place that knows how kernels differ. probes.c decides each HAVE_*. */
#ifndef CHAINPMU_COMPAT_H
#define CHAINPMU_COMPAT_H

#include <linux/bitops.h>
#include <linux/perf_event.h>

#include "probed.h"

#ifdef HAVE_PMU_CONTEXT
#define COMPAT_PMU_CAP_SECOND_CORE_PMU	0
#define COMPAT_TASKS_REMEMBER_PMU	false
#else
/* Before 6.2 all core PMUs share one context in each task, which points to one of them. */
#define COMPAT_PMU_CAP_SECOND_CORE_PMU	PERF_PMU_CAP_HETEROGENEOUS_CPUS
#define COMPAT_TASKS_REMEMBER_PMU	true
#endif

/* Is this CPU between perf_pmu_disable() and perf_pmu_enable() of @pmu? */
static inline bool compat_pmu_is_disabled(struct pmu *pmu)
{
#ifdef HAVE_PMU_DISABLE_COUNT
	return *this_cpu_ptr(pmu->pmu_disable_count);
#else
	return (*this_cpu_ptr(pmu->cpu_pmu_context))->pmu_disable_count;
#endif
}

static inline u64 compat_attr_config3(const struct perf_event_attr *attr)
{
#ifdef HAVE_ATTR_CONFIG3
	return attr->config3;
#else
	return 0;
#endif
}

/* The in-tree driver's sets of counters, which before 6.12 began with the cycle counter. */
#ifdef HAVE_ARM_PMU_CNTR_MASK
#define compat_intree_counters(arm_pmu)	((u32)(arm_pmu)->cntr_mask[0])
#define COMPAT_INTREE_ROTATION		0
#else
#define compat_intree_counters(arm_pmu)	((u32)GENMASK((arm_pmu)->num_events - 1, 0))
#define COMPAT_INTREE_ROTATION		1
#endif

/* From 6.13 on PMUv3p9, the in-tree driver expects an event of its own on every used counter. */
#ifdef HAVE_PMUACR
#define COMPAT_INTREE_SHARES_V3P9	false
#else
#define COMPAT_INTREE_SHARES_V3P9	true
#endif

#endif /* CHAINPMU_COMPAT_H */
