/* SPDX-License-Identifier: GPL-2.0 */
/* Living beside the kernel's own driver. Only intree.c uses what struct arm_pmu adds to a PMU. */
#ifndef CHAINPMU_INTREE_H
#define CHAINPMU_INTREE_H

#include "compat.h"
#include "core/hw.h"

struct arm_pmu;

#ifdef CONFIG_ARM_PMU

/* Narrows @hw to what can be shared with @intree, or logs why nothing can. */
int chainpmu_intree_adapt(struct arm_pmu *intree, struct chainpmu_hw *hw);

/* What perf_event_attr.type must be for an event to go straight to it. */
u32 chainpmu_intree_type(struct arm_pmu *intree);

/* The counters on which it has, or has just had, an event of its own on CPU @id. */
u32 chainpmu_intree_busy(struct arm_pmu *intree, unsigned int id);

/* Where it keeps the current CPU's used counters, for the last three functions. */
unsigned long *chainpmu_intree_used_mask(struct arm_pmu *intree);

/* From here on: on that CPU, with interrupts disabled. */

/* Starts the stopped PMU, unless the in-tree driver is about to end a pause of its own. */
void chainpmu_intree_run(struct arm_pmu *intree);

/* Has one of its events lately found no counter? */
bool chainpmu_intree_is_waiting(struct arm_pmu *intree);

/* Has it any event that runs on this CPU together with the task's @event? Call from add(). */
bool chainpmu_intree_competes_with(struct arm_pmu *intree, const struct perf_event *event);

/* The counters that neither driver is using. */
u32 chainpmu_intree_unused(struct arm_pmu *intree);

/* Its event on this counter, or NULL. */
struct perf_event *chainpmu_intree_event_on(struct arm_pmu *intree, unsigned int index);

/* Has it choose that event's counter again. @avoided is empty, or holds its present one. */
void chainpmu_intree_move(struct arm_pmu *intree, struct perf_event *event, u32 avoided);

/* Has it grant or revoke user access, by the running task's events and its switch. */
void chainpmu_intree_update_user_access(struct arm_pmu *intree);

#else /* It is configured out, so these are never called. */

static inline int chainpmu_intree_adapt(struct arm_pmu *pmu, struct chainpmu_hw *hw) { return 0; }
static inline u32 chainpmu_intree_type(struct arm_pmu *intree) { return 0; }
static inline unsigned long *chainpmu_intree_used_mask(struct arm_pmu *intree) { return NULL; }
static inline u32 chainpmu_intree_busy(struct arm_pmu *intree, unsigned int id) { return 0; }
static inline void chainpmu_intree_run(struct arm_pmu *intree) { }
static inline bool chainpmu_intree_is_waiting(struct arm_pmu *intree) { return false; }
static inline u32 chainpmu_intree_unused(struct arm_pmu *intree) { return 0; }
static inline void chainpmu_intree_update_user_access(struct arm_pmu *intree) { }

static inline struct perf_event *chainpmu_intree_event_on(struct arm_pmu *intree,
							  unsigned int index)
{
	return NULL;
}

static inline void chainpmu_intree_move(struct arm_pmu *intree, struct perf_event *event,
					u32 avoided)
{
}

#endif /* CONFIG_ARM_PMU */

/* Sets are as in PMCNTENSET_EL0. */
static inline u32 chainpmu_intree_used(const unsigned long *used_mask)
{
	return ror32(READ_ONCE(*used_mask), COMPAT_INTREE_ROTATION);
}

/* Its interrupt can be an NMI, but only reads the mask. */
static inline void chainpmu_intree_reserve(unsigned long *used_mask, u32 counters)
{
	WRITE_ONCE(*used_mask, *used_mask | rol32(counters, COMPAT_INTREE_ROTATION));
}

static inline void chainpmu_intree_release(unsigned long *used_mask, u32 counters)
{
	unsigned long bits = rol32(counters, COMPAT_INTREE_ROTATION);

	WRITE_ONCE(*used_mask, *used_mask & ~bits);
}

#endif /* CHAINPMU_INTREE_H */
