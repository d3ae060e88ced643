/* SPDX-License-Identifier: GPL-2.0 */
/* What an event's mapped page tells a direct reader. */
#ifndef CHAINPMU_PAGE_H
#define CHAINPMU_PAGE_H

#include <linux/perf_event.h>

/* Lets the page show a started rdpmc event's counter, for the next 2^31 events at least. */
void chainpmu_page_choose_view(struct perf_event *event);

/* Most events have no page, and this is on the path of every context switch. */
static inline void chainpmu_page_update(struct perf_event *event)
{
	if (READ_ONCE(event->rb))
		perf_event_update_userpage(event);
}

#endif /* CHAINPMU_PAGE_H */
