/* SPDX-License-Identifier: GPL-2.0 */
/* What the driver keeps for each perf event. */
#ifndef CHAINPMU_EVENT_H
#define CHAINPMU_EVENT_H

#include <linux/perf_event.h>

#include "core/counter.h"
#include "core/pace.h"
#include "core/request.h"

/* The slot's last position is in hw.prev_count. */
struct chainpmu_event {
	struct chainpmu_request request;
	struct chainpmu_slot slot;	/* has no counters unless scheduled and not dormant */
	u32 page_index;			/* 0 unless its task has been given access */
	u64 waiting_since;		/* when it first found no counter, or 0 */
	struct chainpmu_pace pace;	/* if it samples */
};

static inline struct chainpmu_event *to_chainpmu_event(const struct perf_event *event)
{
	return event->pmu_private;
}

#endif /* CHAINPMU_EVENT_H */
