// SPDX-License-Identifier: GPL-2.0

#include "core/view.h"
#include "event.h"
#include "page.h"

/* With this in hw.flags, arm64 puts 64 in the page's pmc_width, and otherwise 32. */
#define PMC_WIDTH_64	BIT(0)

void chainpmu_page_choose_view(struct perf_event *event)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	u64 position = local64_read(&event->hw.prev_count);
	struct chainpmu_view view;

	view = chainpmu_view_of(&ours->slot, position, ours->request.knows_pairs);

	/* The offset is count - prev_count. Adding whole wraps keeps an NMI's fold intact. */
	local64_add(view.position - position, &event->hw.prev_count);
	event->hw.flags = (event->hw.flags & ~PMC_WIDTH_64) | (view.is_signed ? 0 : PMC_WIDTH_64);
	ours->page_index = view.index;
}
