// SPDX-License-Identifier: GPL-2.0

#include "counting.h"
#include "driver.h"
#include "intree/intree.h"
#include "kernel/private.h"

/* Either driver's event, or NULL. */
static struct perf_event *event_on(struct chainpmu_cpu *cpu, u32 index)
{
	if (cpu->ledger.entries[index] || !cpu->intree)
		return chainpmu_event_of(cpu->ledger.entries[index]);
	return chainpmu_intree_event_on(cpu->intree, smp_processor_id(), index);
}

static void move_from(struct chainpmu_cpu *cpu, u32 index, u32 avoided)
{
	if (cpu->ledger.entries[index])
		chainpmu_move_event(cpu, event_on(cpu, index), avoided);
	else
		chainpmu_intree_move(cpu->intree, event_on(cpu, index), avoided);
}

u32 chainpmu_pmccntr_make_room(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	const struct chainpmu_entry *holder = cpu->ledger.entries[PMUV3_CYCLE_INDEX];

	if (!(cpu->hw->counters & PMUV3_CYCLE_COUNTER) || (holder && holder->request.in_pmccntr))
		return 0;

	cpu->displaced = event_on(cpu, PMUV3_CYCLE_INDEX);
	if (cpu->displaced)
		move_from(cpu, PMUV3_CYCLE_INDEX, PMUV3_CYCLE_COUNTER);
	if (!(chainpmu_ledger_free(&cpu->ledger) & PMUV3_CYCLE_COUNTER))
		return 0;

	/* The register goes on from the count, which PERF_EVENT_IOC_RESET may have changed. */
	local64_set(&event->hw.prev_count, local64_read(&event->count));
	private_count_pmccntr_event(event, 1);
	return PMUV3_CYCLE_COUNTER;
}

void chainpmu_pmccntr_leave(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	u32 index;

	private_count_pmccntr_event(event, -1);

	/* An event that is pinned to the CPU would otherwise keep an event counter for good. */
	for (index = 0; cpu->displaced && index < PMUV3_CYCLE_INDEX; index++) {
		if (event_on(cpu, index) == cpu->displaced) {
			move_from(cpu, index, 0);
			break;
		}
	}
}
