/* SPDX-License-Identifier: GPL-2.0 */
/*
 * No kernel exports the in-tree driver's PMUs, or (from Linux 5.17, which brought it) the
 * variable behind its kernel.perf_user_access. We ask with events that never count.
 */
#ifndef CHAINPMU_QUIRKS_ASK_INTREE_H
#define CHAINPMU_QUIRKS_ASK_INTREE_H

#include <linux/types.h>

struct arm_pmu;

#ifdef CONFIG_ARM_PMU

/* Returns the driver of @cpu, or of any CPU for -1; NULL if there is none; or an ERR_PTR(). */
struct arm_pmu *chainpmu_intree_find(int cpu);

/* The state of kernel.perf_user_access. */
bool chainpmu_intree_allows_user_access(struct arm_pmu *intree);

#else

static inline struct arm_pmu *chainpmu_intree_find(int cpu) { return NULL; }
static inline bool chainpmu_intree_allows_user_access(struct arm_pmu *intree) { return false; }

#endif /* CONFIG_ARM_PMU */

#endif /* CHAINPMU_QUIRKS_ASK_INTREE_H */
