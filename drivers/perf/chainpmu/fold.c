// SPDX-License-Identifier: GPL-2.0

#include "core/wrap.h"
#include "event.h"
#include "fold.h"
#include "page.h"

void chainpmu_fold(struct perf_event *event)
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

	local64_add(position - previous, &event->count);
}

/*
 * The timer is left running when its last event goes, and lapses here. A task
 * that is switched in and out all the time thus arms it once an interval at most.
 */
static enum hrtimer_restart fold_widened(struct hrtimer *timer)
{
	struct chainpmu_cpu *cpu = container_of(timer, struct chainpmu_cpu, timer);
	unsigned long widened;
	unsigned int index;

	/* Even a pinned timer moves to another CPU when its own goes offline. */
	if (cpu != this_cpu_ptr(&chainpmu_cpus))
		return HRTIMER_NORESTART;

	widened = cpu->widened;
	if (!widened) {
		cpu->timer_armed = false;
		return HRTIMER_NORESTART;
	}

	for_each_set_bit(index, &widened, PMUV3_MAX_COUNTERS) {
		struct perf_event *event = cpu->events[index];

		chainpmu_fold(event);
		if (to_chainpmu_event(event)->page_index) {
			chainpmu_page_choose_view(event);
			chainpmu_page_update(event);
		}
	}

	hrtimer_forward_now(timer, ms_to_ktime(CHAINPMU_FOLD_INTERVAL_MS));
	return HRTIMER_RESTART;
}

void chainpmu_fold_timer_init(struct chainpmu_cpu *cpu)
{
	hrtimer_init(&cpu->timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	cpu->timer.function = fold_widened;
}

void chainpmu_fold_timer_arm(struct chainpmu_cpu *cpu)
{
	if (cpu->timer_armed)
		return;

	cpu->timer_armed = true;
	hrtimer_start(&cpu->timer, ms_to_ktime(CHAINPMU_FOLD_INTERVAL_MS),
		      HRTIMER_MODE_REL_PINNED_HARD);
}

void chainpmu_fold_timer_cancel(struct chainpmu_cpu *cpu)
{
	hrtimer_cancel(&cpu->timer);
	cpu->timer_armed = false;
}
