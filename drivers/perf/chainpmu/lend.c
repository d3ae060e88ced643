// SPDX-License-Identifier: GPL-2.0

#include "core/loan.h"
#include "event.h"
#include "intree.h"
#include "lend.h"

bool chainpmu_review_loan(struct chainpmu_cpu *cpu)
{
	u32 counters, used, held = cpu->held & PMUV3_EVENT_COUNTERS;
	unsigned long holders = held & ~cpu->carries;
	unsigned int index;

	if (!chainpmu_may_lend(cpu) || !(held | cpu->lent))
		return false;

	counters = cpu->hw->counters & PMUV3_EVENT_COUNTERS;
	used = chainpmu_intree_used(cpu->intree_used) & counters;
	cpu->lent = chainpmu_next_loan(counters, cpu->lent, used & ~held,
				       chainpmu_intree_is_waiting(cpu->intree));

	/* When the core comes to put them back, add() offers them only what is not lent. */
	for_each_set_bit(index, &holders, PMUV3_MAX_COUNTERS) {
		struct perf_event *event = cpu->events[index];

		if (event && to_chainpmu_event(event)->slot.counters & cpu->lent &&
		    !event->group_leader->attr.pinned)
			compat_ask_for_rotation(event);
	}
	return cpu->lent || used == counters;
}

/* A loan outlasts its borrower until the next review, and must cost nothing meanwhile. */
bool chainpmu_respects_loan(const struct chainpmu_cpu *cpu, const struct perf_event *event)
{
	if (event->group_leader->attr.pinned)
		return false;
	if (event->attach_state & PERF_ATTACH_TASK)
		return chainpmu_intree_competes_with(cpu->intree, event);
	/* Any task may be the borrower, so only a new event is let off. */
	return event->total_time_running;
}
