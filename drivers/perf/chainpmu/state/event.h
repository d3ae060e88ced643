/* SPDX-License-Identifier: GPL-2.0 */
/* What the driver keeps for each perf event. */
#ifndef CHAINPMU_STATE_EVENT_H
#define CHAINPMU_STATE_EVENT_H

#include <linux/perf_event.h>

#include "core/ledger.h"
#include "core/pace.h"

struct chainpmu_family;

/* The slot's last position is in hw.prev_count, where the core finds it for the mapped page. */
struct chainpmu_event {
	struct chainpmu_entry entry;
	struct perf_event *event;
	const struct chainpmu_hw *unrestricted_on;	/* a kind whose counters all suit it */
	u64 folded_at;			/* in the time of compat_event_time() */
	u32 page_index;			/* 0 unless its task has been given access */
	u64 waiting_since;		/* when it first found no counter, or 0 */

	/* If it samples. */
	struct chainpmu_pace pace;
	struct chainpmu_family *family;	/* if it can be inherited */
	unsigned long idle_switches;	/* the idle task's, when the timer last found that */
};

static inline struct chainpmu_event *to_chainpmu_event(const struct perf_event *event)
{
	return event->pmu_private;
}

static inline struct chainpmu_request *chainpmu_request_of(const struct perf_event *event)
{
	return &to_chainpmu_event(event)->entry.request;
}

static inline const struct chainpmu_slot *chainpmu_slot_of(const struct perf_event *event)
{
	return &to_chainpmu_event(event)->entry.slot;
}

static inline struct perf_event *chainpmu_event_of(const struct chainpmu_entry *entry)
{
	return entry ? container_of(entry, struct chainpmu_event, entry)->event : NULL;
}

/* Most events have no page, and this is on the path of every context switch. */
static inline void chainpmu_page_update(struct perf_event *event)
{
	if (READ_ONCE(event->rb))
		perf_event_update_userpage(event);
}

#endif /* CHAINPMU_STATE_EVENT_H */
