/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Lets an event that comes back go on where it stopped, if its counter is still as it left it.
 * That spares choosing, reading and programming one. In a guest each access is a trap, and a
 * write makes the host build a new event.
 *
 * Nothing tells us when the in-tree driver uses a free counter. But once its used_mask is empty
 * it leaves PMCR.E clear, and only its interrupt would set that again. So if the mask is empty
 * when our last event leaves and when our next comes, the PMU is still running, and there has
 * been no interrupt of any kind in between, then it has used none.
 */
#ifndef CHAINPMU_RECALL_H
#define CHAINPMU_RECALL_H

#include <linux/kernel_stat.h>

#include "compat.h"
#include "cpu.h"
#include "event.h"

/* All run on @cpu, with interrupts disabled. */

static inline bool chainpmu_intree_may_meddle(const struct chainpmu_cpu *cpu)
{
	/* Where we share its context, it can also come and go between two of our add() calls. */
	return cpu->intree_used && (COMPAT_CORE_PMUS_SHARE_CONTEXT || READ_ONCE(*cpu->intree_used));
}

/* Call when anything else may write to these counters. */
static inline void chainpmu_recall_forget(struct chainpmu_cpu *cpu, u32 counters)
{
	cpu->recall.known &= ~counters;
	cpu->recall.trusted &= ~counters;
}

/* Call when a module has joined chainpmu_loading_modules. Its init needs no interrupt to run. */
static inline void chainpmu_recall_expect_rival(struct chainpmu_cpu *cpu)
{
	chainpmu_recall_forget(cpu, U32_MAX);
	cpu->recall.has_rival = true;
}

/* Call before the first counter is taken. With @exposed, user space may read the counters. */
static __always_inline void chainpmu_recall_begin(struct chainpmu_cpu *cpu, bool exposed)
{
	struct chainpmu_recall *recall = &cpu->recall;
	int opens = atomic_read(&chainpmu_opens);

	recall->controls_are_right = !chainpmu_hw_wrong_controls(cpu->hw);
	/* A group's new member may need the counter of another. */
	if (!recall->controls_are_right || chainpmu_intree_may_meddle(cpu) ||
	    recall->interrupts != __this_cpu_read(kstat.irqs_sum) || recall->opens != opens) {
		recall->opens = opens;
		recall->known = 0;
	}
	/* One that was not wiped may still show what it had counted for others. */
	recall->trusted = recall->known & (exposed ? recall->wiped : U32_MAX);
	recall->exposed = exposed;
}

/* Call at the end of pmu_enable(). */
static __always_inline void chainpmu_recall_end(struct chainpmu_cpu *cpu)
{
	struct chainpmu_recall *recall = &cpu->recall;
	bool has_released = recall->has_released;
	unsigned long interrupts;

	recall->trusted = 0;
	recall->has_released = false;
	recall->controls_are_right = false;
	if (cpu->held || chainpmu_intree_may_meddle(cpu)) {
		recall->known &= cpu->held;
		return;
	}
	if (!has_released)
		return;

	/* Another module may let any program write to the counters. Once a tick is often enough. */
	interrupts = __this_cpu_read(kstat.irqs_sum);
	if (recall->interrupts != interrupts)
		recall->has_rival = chainpmu_hw_has_user_writes() ||
				    !xa_empty(&chainpmu_loading_modules);
	recall->interrupts = interrupts;
	if (recall->has_rival)
		recall->known = 0;
}

/* Call when the event has been given a counter, and that has been programmed. */
static inline void chainpmu_recall_note_start(struct chainpmu_cpu *cpu, struct perf_event *event,
					      u32 taken_before, bool wiped)
{
	const struct chainpmu_event *ours = to_chainpmu_event(event);

	/* These have more to do at each start. */
	if (ours->slot.way == CHAINPMU_CHAINED || is_sampling_event(event) ||
	    ours->request.in_pmccntr)
		return;

	cpu->recall.known |= ours->slot.counters;
	cpu->recall.wiped &= ~ours->slot.counters;
	cpu->recall.wiped |= wiped ? ours->slot.counters : 0;
	cpu->recall.counters[ours->slot.index] = (struct chainpmu_counter_memory) {
		.event_id = event->id,
		.taken_before = taken_before,
		.siblings = event->group_leader->nr_siblings,
		.way = ours->slot.way,
	};
}

/* Would the event get counter @index again, and is that as it left it? */
static __always_inline bool chainpmu_recall_has(const struct chainpmu_cpu *cpu,
						const struct perf_event *event, u32 index)
{
	const struct chainpmu_counter_memory *memory = &cpu->recall.counters[index];

	return cpu->recall.trusted & BIT(index) && memory->event_id == event->id &&
	       memory->taken_before == cpu->held &&
	       memory->siblings == event->group_leader->nr_siblings;
}

/* Call once a counter has stopped, and been folded. */
static __always_inline void chainpmu_recall_note_stop(struct chainpmu_cpu *cpu, u32 index,
						      u64 position)
{
	cpu->recall.counters[index].position = position;
	cpu->recall.has_released = true;
}

#endif /* CHAINPMU_RECALL_H */
