/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Starts and stops the events that have a slot in a CPU's ledger. All of this
 * runs on that CPU, with interrupts disabled.
 */
#ifndef CHAINPMU_COUNTING_H
#define CHAINPMU_COUNTING_H

#include "access/access.h"
#include "sampling/sampling.h"
#include "state/fold.h"

/* Programs the event's slot, which counts from the next chainpmu_enable_counters(). */
static __always_inline void chainpmu_start_event(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	const struct chainpmu_entry *entry = &to_chainpmu_event(event)->entry;
	const struct chainpmu_request *request = &entry->request;
	const struct chainpmu_slot slot = entry->slot;
	u64 position = chainpmu_counter_program(&slot, request->event, request->filter,
						local64_read(&event->hw.prev_count));

	if (request->rdpmc && !chainpmu_vcpu_holds_access(cpu) && chainpmu_access_is_allowed())
		position = chainpmu_page_choose_view(event, position);
	local64_set(&event->hw.prev_count, position);
	if (is_sampling_event(event))
		chainpmu_sample_start(cpu, event);

	/* An NMI may fold the event as soon as it is marked as started. */
	barrier();
	event->hw.state = 0;
}

static __always_inline void chainpmu_stop_event(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	chainpmu_ledger_disable(&cpu->ledger, chainpmu_slot_of(event)->counters);
	chainpmu_fold_and_stop(event);
	to_chainpmu_event(event)->page_index = 0;
	if (is_sampling_event(event))
		chainpmu_sample_stop(cpu, event);
}

/* Has all the events that were started begin to count, at one instant. */
void chainpmu_enable_counters(struct chainpmu_cpu *cpu);

/* The counters that @event must keep off, for the sake of its group and of the in-tree driver. */
u32 chainpmu_counters_to_avoid(struct chainpmu_cpu *cpu, struct perf_event *event);

/* Gives a started event another slot, outside the set @avoided, if there is one. */
void chainpmu_move_event(struct chainpmu_cpu *cpu, struct perf_event *event, u32 avoided);

/* Call these around anything that may lose the contents of the PMU. */
void chainpmu_suspend(struct chainpmu_cpu *cpu);
void chainpmu_resume(struct chainpmu_cpu *cpu);

#endif /* CHAINPMU_COUNTING_H */
