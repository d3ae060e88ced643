/* SPDX-License-Identifier: GPL-2.0 */
/*
 * To fold is to add to an event's count what its slot has counted since the last
 * fold. If that cannot be known, the event's running time falls behind its
 * enabled time, as if it had waited for a counter.
 *
 * All of this runs on the event's CPU, with interrupts disabled. An NMI can
 * interrupt any of it with a fold of its own, since BPF programs read events.
 */
#ifndef CHAINPMU_STATE_FOLD_H
#define CHAINPMU_STATE_FOLD_H

#include "cpu.h"

/* Not 0 while another module may reset counters. A value that falls is then a reset. */
extern atomic_t chainpmu_expects_reset;

/* The slow fold, for a wrap, a reset or a long gap. @now is the event's time, and may be stale. */
void chainpmu_fold_carefully(struct perf_event *event, u64 now);

/* 134 ms, as a power of two that is below CHAINPMU_LONGEST_FOLD_GAP_MS. */
#define CHAINPMU_PLAIN_GAP_NS	BIT_ULL(27)

/* Is a step from @last to @position in @gap nanoseconds sure to be what was counted? */
static __always_inline bool chainpmu_step_is_plain(u64 last, u64 position, u64 gap)
{
	return likely(gap < CHAINPMU_PLAIN_GAP_NS) && likely(!chainpmu_is_behind(position, last));
}

static __always_inline void chainpmu_fold_at(struct perf_event *event, u64 now, bool has_overflowed)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	struct hw_perf_event *hwc = &event->hw;
	u64 last, position;

	if (hwc->state & PERF_HES_STOPPED)
		return;

	last = local64_read(&hwc->prev_count);
	position = chainpmu_counter_read(&ours->entry.slot, last);
	if (has_overflowed)
		position = chainpmu_position(&ours->entry.slot, last, position);
	if (unlikely(!chainpmu_step_is_plain(last, position, now - ours->folded_at))) {
		chainpmu_fold_carefully(event, now);
		return;
	}

	ours->folded_at = now;
	/* The exchange fails if an NMI has just done this fold for us. */
	if (local64_cmpxchg(&hwc->prev_count, last, position) == last)
		local64_add(position - last, &event->count);
}

/* Folds an event whose slot is disabled, and marks it as stopped, after which no NMI folds it. */
static __always_inline void chainpmu_fold_and_stop(struct perf_event *event)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	struct hw_perf_event *hwc = &event->hw;
	u64 last, position, now = compat_event_time(event);

	hwc->state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	barrier();
	last = local64_read(&hwc->prev_count);
	position = chainpmu_counter_read(&ours->entry.slot, last);
	if (likely(chainpmu_step_is_plain(last, position, now - ours->folded_at))) {
		local64_set(&hwc->prev_count, position);
		local64_add(position - last, &event->count);
	} else {
		chainpmu_fold_carefully(event, now);
	}
}

/* The read() of struct pmu. Only for read(2) has the core updated the event's times first. */
void chainpmu_fold(struct perf_event *event);

/* Folds the events on these counters. Not for perf's callbacks, whose time stands still. */
void chainpmu_fold_counters(struct chainpmu_cpu *cpu, u32 counters);

/* Code that is no perf driver has changed how the enabled counters count. */
void chainpmu_note_reprogramming(struct chainpmu_cpu *cpu);

/* Call once no event is left. */
void chainpmu_fold_exit(void);

#endif /* CHAINPMU_STATE_FOLD_H */
