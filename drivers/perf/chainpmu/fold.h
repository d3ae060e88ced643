/* SPDX-License-Identifier: GPL-2.0 */
/* Folds what a counter has counted into its event: on demand, and by timer before it can wrap. */
#ifndef CHAINPMU_FOLD_H
#define CHAINPMU_FOLD_H

#include "controls.h"
#include "cpu.h"
#include "event.h"

/* Only a 64-bit counter can be seen to go back: with 32 bits, a reset passes for a wrap. */
static __always_inline void chainpmu_add_counts(struct perf_event *event, s64 counts)
{
	if (likely(counts >= 0))
		local64_add(counts, &event->count);
	else
		chainpmu_warn_of_reset();
}

/*
 * Runs on the event's CPU, in any context: BPF programs read events from NMIs.
 * No test races it with one, here or in its callers, since the boards' kernels have none.
 */
static __always_inline void chainpmu_fold(struct perf_event *event)
{
	const struct chainpmu_slot *slot = &to_chainpmu_event(event)->slot;
	struct hw_perf_event *hwc = &event->hw;
	u64 previous, position;

	if (hwc->state & PERF_HES_STOPPED)
		return;

	/* Starts again if an NMI has folded the event in between. */
	do {
		previous = local64_read(&hwc->prev_count);
		position = chainpmu_counter_advance(slot, previous);
	} while (local64_cmpxchg(&hwc->prev_count, previous, position) != previous);

	chainpmu_add_counts(event, position - previous);
}

/* Marks a started event as stopped, after which no NMI folds it. Returns its position. */
static __always_inline u64 chainpmu_fold_and_stop(struct perf_event *event,
						  const struct chainpmu_slot *slot)
{
	struct hw_perf_event *hwc = &event->hw;
	u64 previous, position;

	hwc->state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	barrier();
	previous = local64_read(&hwc->prev_count);
	position = chainpmu_counter_advance(slot, previous);
	local64_set(&hwc->prev_count, position);
	chainpmu_add_counts(event, position - previous);
	return position;
}

void chainpmu_fold_timer_init(struct chainpmu_cpu *cpu);

/* Runs on @cpu, with interrupts disabled. */
void chainpmu_fold_timer_arm(struct chainpmu_cpu *cpu);

/* If this CPU's timer is about to expire, does its work now. Interrupts must be enabled. */
void chainpmu_fold_timer_keep_away(void);

/* Runs anywhere, once @cpu has no events. */
void chainpmu_fold_timer_cancel(struct chainpmu_cpu *cpu);

#endif /* CHAINPMU_FOLD_H */
