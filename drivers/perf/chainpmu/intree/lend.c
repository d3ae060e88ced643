// SPDX-License-Identifier: GPL-2.0

#include "intree.h"
#include "kernel/private.h"

bool chainpmu_review_loan(struct chainpmu_cpu *cpu)
{
	struct perf_event *event;
	bool is_waiting, goes_on;
	u32 wanted;

	if (!chainpmu_may_lend(cpu->intree))
		return false;

	/* A borrower that is switched out for a moment would seem to have no use for its loan. */
	is_waiting = compat_pmu_is_rotating(chainpmu_intree_pmu(cpu->intree));
	if (is_waiting && cpu->ledger.lent &&
	    !compat_pmu_has_waiting_event(chainpmu_intree_pmu(cpu->intree)))
		return true;

	goes_on = chainpmu_ledger_lend(&cpu->ledger, is_waiting);

	/* When the core schedules these events again, add() offers them only what is not lent. */
	wanted = cpu->ledger.held & cpu->ledger.lent;
	while ((event = chainpmu_next_event(cpu, &wanted))) {
		if (!event->group_leader->attr.pinned)
			private_ask_for_rotation(event);
	}
	return goes_on;
}

/* A loan lasts until the next review, and must cost nothing once its borrower has gone. */
static bool respects_loan(const struct chainpmu_cpu *cpu, const struct perf_event *event)
{
	if (event->group_leader->attr.pinned)
		return false;
	if (event->attach_state & PERF_ATTACH_TASK)
		return compat_pmu_has_events(chainpmu_intree_pmu(cpu->intree), event->ctx);
	/* Any task may be the borrower, so only a new event of the CPU's is exempt. */
	return event->total_time_running;
}

u32 chainpmu_lent_counters(const struct chainpmu_cpu *cpu, const struct perf_event *event)
{
	return cpu->ledger.lent && respects_loan(cpu, event) ? cpu->ledger.lent : 0;
}
