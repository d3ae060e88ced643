/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every kernel moves one waiting event forward each tick, and every new task starts with the same
 * order. So a task that lives for a few ticks gives some events three times the share of others.
 * From Linux 6.2 we have a multiplexing timer of our own, and make the first turns shorter for
 * events that new tasks inherit. Others keep whole turns, within which a region can be measured.
 */
#ifndef CHAINPMU_QUIRKS_SHORT_TURNS_H
#define CHAINPMU_QUIRKS_SHORT_TURNS_H

#include <linux/timekeeping.h>

#include "../compat.h"
#include "../event.h"

#define CHAINPMU_TICK_MS	(1000 / HZ)

/* After this many ticks, one more or less makes little difference to a share. */
#define CHAINPMU_YOUNG_NS	(16ULL * CHAINPMU_TICK_MS * NSEC_PER_MSEC)

/* Call when @event finds no counter. The core then times the next turn. */
static inline void chainpmu_choose_turn_length(struct perf_event *event)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	int length_ms = READ_ONCE(event->pmu->hrtimer_interval_ms);
	u64 now = ktime_get_mono_fast_ns();

	if (!ours->waiting_since)
		ours->waiting_since = now;
	/* Any other length is the administrator's choice. */
	if (length_ms == CHAINPMU_TICK_MS && event->attr.inherit &&
	    now - ours->waiting_since < CHAINPMU_YOUNG_NS)
		length_ms = 1;
	compat_set_turn_length(event->pmu, ms_to_ktime(length_ms));
}

#endif /* CHAINPMU_QUIRKS_SHORT_TURNS_H */
