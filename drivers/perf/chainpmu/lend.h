/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Gives up counters in turn while the in-tree driver's events are waiting for one.
 * The perf core takes our events off, so their running times stay true.
 */
#ifndef CHAINPMU_LEND_H
#define CHAINPMU_LEND_H

#include "compat.h"
#include "cpu.h"

/* Where both drivers share one context, the core itself rotates among the events of both. */
static inline bool chainpmu_may_lend(const struct chainpmu_cpu *cpu)
{
	return !COMPAT_CORE_PMUS_SHARE_CONTEXT && cpu->intree;
}

/* Runs on @cpu, from the fold timer. Returns whether that must come again for this. */
bool chainpmu_review_loan(struct chainpmu_cpu *cpu);

/* Must @event, which is being added, keep off the lent counters? */
bool chainpmu_respects_loan(const struct chainpmu_cpu *cpu, const struct perf_event *event);

#endif /* CHAINPMU_LEND_H */
