/* SPDX-License-Identifier: GPL-2.0 */
/* What an event's mapped page tells a direct reader. */
#ifndef CHAINPMU_PAGE_H
#define CHAINPMU_PAGE_H

#include "core/view.h"
#include "event.h"

/* With this in hw.flags, arm64 puts 64 in the page's pmc_width, and otherwise 32. */
#define CHAINPMU_PMC_WIDTH_64	BIT(0)

/*
 * Lets the page show an rdpmc event's counter, for the next 2^31 events at least. Returns what
 * hw.prev_count must be for that, since the offset is count - prev_count: @position, give or
 * take whole wraps.
 */
static __always_inline u64 chainpmu_page_choose_view(struct perf_event *event, u64 position)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	struct chainpmu_view view;

	view = chainpmu_view_of(&ours->slot, position, ours->request.knows_pairs);
	event->hw.flags &= ~CHAINPMU_PMC_WIDTH_64;
	event->hw.flags |= view.is_signed ? 0 : CHAINPMU_PMC_WIDTH_64;
	ours->page_index = view.index;
	return view.position;
}

/* Most events have no page, and this is on the path of every context switch. */
static inline void chainpmu_page_update(struct perf_event *event)
{
	if (READ_ONCE(event->rb))
		perf_event_update_userpage(event);
}

#endif /* CHAINPMU_PAGE_H */
