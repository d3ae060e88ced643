// SPDX-License-Identifier: GPL-2.0
/*
 * pmu_disable() stops nothing, so that scheduling one event costs the others no
 * counts. It only defers enabling: whatever was added by the time of
 * pmu_enable() starts with one write.
 */

#include "access.h"
#include "access_switch.h"
#include "compat.h"
#include "controls.h"
#include "core/alloc.h"
#include "event.h"
#include "fold.h"
#include "intree.h"
#include "lend.h"
#include "page.h"
#include "quirks/own_context.h"
#include "quirks/short_turns.h"
#include "quirks/vcpu_access.h"
#include "recall.h"
#include "sample.h"
#include "schedule.h"

static void enable_started(struct chainpmu_cpu *cpu)
{
	u32 wrong, waiting = cpu->started & ~cpu->enabled;

	if (!waiting)
		return;

	wrong = cpu->recall.controls_are_right ? 0 : chainpmu_hw_wrong_controls(cpu->hw);
	if (wrong)
		chainpmu_repair_controls(cpu, wrong);
	chainpmu_counters_enable(waiting, cpu->carries);
	cpu->enabled = cpu->started;
}

static void disable(struct chainpmu_cpu *cpu, u32 counters)
{
	counters &= cpu->enabled;
	if (!counters)
		return;

	chainpmu_counters_disable(counters, cpu->carries);
	cpu->enabled &= ~counters;
}

static bool shows_own_cycles(const struct perf_event *event)
{
	return unlikely(to_chainpmu_event(event)->request.in_pmccntr);
}

/* The event's @slot is programmed, and at @position. */
static __always_inline void mark_started(struct chainpmu_cpu *cpu, struct perf_event *event,
					 const struct chainpmu_slot *slot, u64 position,
					 bool exposed)
{
	if (exposed && to_chainpmu_event(event)->request.rdpmc && !chainpmu_vcpu_holds_access(cpu))
		position = chainpmu_page_choose_view(event, position);
	local64_set(&event->hw.prev_count, position);
	/* An NMI may fold the event as soon as it is marked as started. */
	barrier();
	event->hw.state = 0;

	chainpmu_access_note_slot_change(cpu);
	cpu->started |= slot->counters;
	if (slot->way == CHAINPMU_WIDENED)
		cpu->widened |= slot->counters;
}

static __always_inline void start(struct chainpmu_cpu *cpu, struct perf_event *event,
				  bool exposed)
{
	const struct chainpmu_request *request = &to_chainpmu_event(event)->request;
	const struct chainpmu_slot *slot = &to_chainpmu_event(event)->slot;
	u64 position = chainpmu_counter_program(slot, request->event, request->filter, exposed);

	if (shows_own_cycles(event)) {
		position = local64_read(&event->count);
		chainpmu_cycle_counter_restore(position);
	}
	if (is_sampling_event(event)) {
		local64_set(&event->hw.prev_count, position);
		chainpmu_sample_start(cpu, event);
		position = local64_read(&event->hw.prev_count);
	}
	cpu->carries |= chainpmu_slot_carry(slot);
	mark_started(cpu, event, slot, position, exposed);
	if (slot->way == CHAINPMU_WIDENED && !cpu->timer_armed)
		chainpmu_fold_timer_arm(cpu);
}

static void restart(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	start(cpu, event, chainpmu_access_is_due());
	chainpmu_page_update(event);
}

/* The event's @slot has been disabled. */
static __always_inline void mark_stopped(struct chainpmu_cpu *cpu, struct perf_event *event,
					 const struct chainpmu_slot *slot)
{
	to_chainpmu_event(event)->page_index = 0;
	chainpmu_recall_note_stop(cpu, slot->index, chainpmu_fold_and_stop(event, slot));
	chainpmu_access_note_slot_change(cpu);
	cpu->started &= ~slot->counters;
	cpu->widened &= ~slot->counters;
}

static void stop(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	const struct chainpmu_slot *slot = &to_chainpmu_event(event)->slot;

	if (!(cpu->started & slot->counters))
		return;

	disable(cpu, slot->counters);
	mark_stopped(cpu, event, slot);
	if (cpu->sampling & slot->counters)
		chainpmu_sample_stop(cpu, event);
	cpu->carries &= ~slot->counters;
}

void chainpmu_pmu_disable(struct pmu *pmu)
{
	this_cpu_ptr(&chainpmu_cpus)->batching = true;
}

void chainpmu_pmu_enable(struct pmu *pmu)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);

	cpu->batching = false;
	chainpmu_access_update_after_scheduling(cpu);
	enable_started(cpu);
	chainpmu_recall_end(cpu);
}

void chainpmu_start(struct perf_event *event, int flags)
{
	u32 counters = to_chainpmu_event(event)->slot.counters;
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);

	if (counters & cpu->sampling)
		chainpmu_sample_adjust(cpu, event);
	if (!(counters & ~cpu->started))
		return;

	restart(cpu, event);
	if (!cpu->batching)
		chainpmu_pmu_enable(event->pmu);
}

/*
 * The core stops an event that stays scheduled only to change its period, or to
 * throttle a software event in its group. Neither is a reason to lose counts.
 */
void chainpmu_stop(struct perf_event *event, int flags)
{
	chainpmu_fold(event);
}

static __always_inline u32 withheld_for(const struct chainpmu_hw *hw, u32 viewable,
					const struct perf_event *event,
					const struct perf_event *member)
{
	if (member->pmu != event->pmu)
		return 0;
	return chainpmu_withheld(hw, viewable, &to_chainpmu_event(event)->request,
				 &to_chainpmu_event(member)->request);
}

/* As when the group was opened, disabled members count too. */
static u32 withheld_by_group(const struct chainpmu_hw *hw, struct perf_event *event)
{
	u32 withheld, viewable = READ_ONCE(chainpmu_viewable);
	struct perf_event *sibling;

	if (!chainpmu_group_matters(hw, viewable, &to_chainpmu_event(event)->request))
		return 0;

	withheld = withheld_for(hw, viewable, event, event->group_leader);
	for_each_sibling_event(sibling, event->group_leader)
		withheld |= withheld_for(hw, viewable, event, sibling);
	return withheld;
}

static __always_inline void occupy(struct chainpmu_cpu *cpu, struct perf_event *event,
				   const struct chainpmu_slot *slot)
{
	if (cpu->intree_used)
		chainpmu_intree_reserve(cpu->intree_used, slot->counters);
	cpu->held |= slot->counters;
	cpu->events[slot->index] = event;
}

/* Gives the event a slot from the set @offered, or returns false. */
static __always_inline bool acquire(struct chainpmu_cpu *cpu, struct perf_event *event, u32 offered)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	u32 free = cpu->hw->counters & ~cpu->held;

	if (cpu->intree_used)
		free &= ~chainpmu_intree_used(cpu->intree_used);
	if (unlikely(cpu->lent) && chainpmu_respects_loan(cpu, event))
		offered &= ~cpu->lent;

	if (!chainpmu_place(cpu->hw, free & offered, &ours->request, &ours->slot))
		return false;
	occupy(cpu, event, &ours->slot);
	chainpmu_recall_forget(cpu, ours->slot.counters);

	/* We have taken the last event counter, and nothing tells us if the other driver waits. */
	if (!cpu->timer_armed && chainpmu_may_lend(cpu) &&
	    free & PMUV3_EVENT_COUNTERS && !(free & PMUV3_EVENT_COUNTERS & ~ours->slot.counters))
		chainpmu_fold_timer_arm(cpu);
	return true;
}

/* An overflow flag may stay set. The in-tree driver takes one interrupt for it, and no sample. */
static __always_inline void release(struct chainpmu_cpu *cpu, struct perf_event *event,
				    const struct chainpmu_slot *slot)
{
	cpu->events[slot->index] = NULL;
	cpu->held &= ~slot->counters;
	cpu->stale |= slot->counters;
	if (cpu->intree_used)
		chainpmu_intree_release(cpu->intree_used, slot->counters);
	to_chainpmu_event(event)->slot.counters = 0;
}

/* Of either driver, or NULL. */
static struct perf_event *event_on(struct chainpmu_cpu *cpu, unsigned int index)
{
	if (cpu->events[index] || !cpu->intree)
		return cpu->events[index];
	return chainpmu_intree_event_on(cpu->intree, index);
}

/* Gives a scheduled event of ours a slot again, outside the set @avoided if there is one. */
static void move(struct chainpmu_cpu *cpu, struct perf_event *event, u32 avoided)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	const struct chainpmu_slot previous = ours->slot;
	bool was_started = cpu->started & previous.counters;

	stop(cpu, event);
	release(cpu, event, &previous);
	if (!acquire(cpu, event, ~avoided & ~withheld_by_group(cpu->hw, event))) {
		ours->slot = previous;
		occupy(cpu, event, &previous);
	}
	if (was_started)
		restart(cpu, event);
}

/* Moves whatever either driver has on this counter. */
static void move_from(struct chainpmu_cpu *cpu, unsigned int index, u32 avoided)
{
	if (cpu->events[index])
		move(cpu, cpu->events[index], avoided);
	else
		chainpmu_intree_move(cpu->intree, event_on(cpu, index), avoided);
}

static noinline bool acquire_cycle_counter(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	struct perf_event *holder = cpu->events[PMUV3_CYCLE_INDEX];

	if (!(cpu->hw->counters & PMUV3_CYCLE_COUNTER) || (holder && shows_own_cycles(holder)))
		return false;

	cpu->displaced = event_on(cpu, PMUV3_CYCLE_INDEX);
	if (cpu->displaced)
		move_from(cpu, PMUV3_CYCLE_INDEX, PMUV3_CYCLE_COUNTER);
	if (!acquire(cpu, event, PMUV3_CYCLE_COUNTER))
		return false;

	/* This changes whether the counters are exposed. */
	chainpmu_recall_forget(cpu, U32_MAX);
	chainpmu_pin_context(event);
	compat_add_reader(event);
	return true;
}

/* An event that is pinned to the CPU would otherwise keep an event counter for good. */
static noinline void leave_cycle_counter(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	unsigned int index;

	compat_remove_reader(event);
	chainpmu_unpin_context(event);

	for (index = 0; cpu->displaced && index < PMUV3_CYCLE_INDEX; index++) {
		if (event_on(cpu, index) == cpu->displaced) {
			move_from(cpu, index, 0);
			break;
		}
	}
}

static noinline int add_anew(struct chainpmu_cpu *cpu, struct perf_event *event, int flags)
{
	const struct chainpmu_request *request = &to_chainpmu_event(event)->request;
	u32 taken = cpu->intree_used ? chainpmu_intree_used(cpu->intree_used) : cpu->held;

	if (!chainpmu_request_is_dormant(request, cpu->hw)) {
		if (!chainpmu_request_counts_on(request, cpu->hw))
			return -EOPNOTSUPP;
		if (unlikely(request->in_pmccntr) ? !acquire_cycle_counter(cpu, event) :
		    !acquire(cpu, event, ~withheld_by_group(cpu->hw, event))) {
			chainpmu_choose_turn_length(event);
			return -EAGAIN;
		}
		if (flags & PERF_EF_START) {
			bool exposed = chainpmu_access_is_due();

			start(cpu, event, exposed);
			chainpmu_recall_note_start(cpu, event, taken, exposed);
		}
	}

	chainpmu_page_update(event);
	return 0;
}

static noinline int update_page(struct perf_event *event)
{
	perf_event_update_userpage(event);
	return 0;
}

/* It calls nothing but at its end, and so needs no stack frame. */
static __always_inline int add(struct chainpmu_cpu *cpu, struct perf_event *event, int flags)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	struct chainpmu_slot slot = { .index = ours->slot.index };
	const struct chainpmu_counter_memory *memory = &cpu->recall.counters[slot.index];

	if (!chainpmu_recall_has(cpu, event, slot.index) || !(flags & PERF_EF_START))
		return add_anew(cpu, event, flags);

	slot.counters = BIT(slot.index);
	slot.way = memory->way;
	ours->slot = slot;
	occupy(cpu, event, &slot);
	mark_started(cpu, event, &slot, memory->position, cpu->recall.exposed);
	return READ_ONCE(event->rb) ? update_page(event) : 0;
}

static noinline int add_first(struct chainpmu_cpu *cpu, struct perf_event *event, int flags)
{
	/* After any refusal, the running time, or a pinned event's error, shows the loss. */
	if (!cpu->ready)
		return -ENODEV;

	chainpmu_recall_begin(cpu, chainpmu_access_is_due());
	/* A CPU's event can come before the task's context is active, and so access is due. */
	if (unlikely(!(event->attach_state & PERF_ATTACH_TASK)))
		chainpmu_recall_forget(cpu, U32_MAX);
	return add(cpu, event, flags);
}

int chainpmu_add(struct perf_event *event, int flags)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);

	return cpu->held ? add(cpu, event, flags) : add_first(cpu, event, flags);
}

static u32 group_counters(struct perf_event *leader)
{
	u32 counters = to_chainpmu_event(leader)->slot.counters;
	struct perf_event *sibling;

	for_each_sibling_event(sibling, leader) {
		if (sibling->pmu == leader->pmu)
			counters |= to_chainpmu_event(sibling)->slot.counters;
	}
	return counters;
}

static noinline void del_any(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	const struct chainpmu_slot *slot = &to_chainpmu_event(event)->slot;

	if (slot->counters) {
		stop(cpu, event);
		release(cpu, event, slot);
		if (shows_own_cycles(event))
			leave_cycle_counter(cpu, event);
	}
	chainpmu_page_update(event);
}

/* As add(), for the same plain events, once their counters are disabled. */
static __always_inline void del(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	const struct chainpmu_slot slot = to_chainpmu_event(event)->slot;

	if (!(slot.counters & cpu->recall.known & ~cpu->enabled) || slot.way == CHAINPMU_CHAINED) {
		del_any(cpu, event);
		return;
	}

	mark_stopped(cpu, event, &slot);
	release(cpu, event, &slot);
	chainpmu_page_update(event);
}

/*
 * The leader goes first, and stops them all; pmu_enable() restarts any that
 * stay. Where that would follow each member, the in-tree driver pauses the PMU.
 */
static noinline void del_leader(struct chainpmu_cpu *cpu, struct perf_event *leader)
{
	disable(cpu, group_counters(leader));
	del(cpu, leader);
}

void chainpmu_del(struct perf_event *event, int flags)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);

	if (event == event->group_leader && compat_brackets_group(event))
		del_leader(cpu, event);
	else
		del(cpu, event);
}

int chainpmu_event_idx(struct perf_event *event)
{
	if (!to_chainpmu_event(event)->page_index || !chainpmu_access_is_allowed())
		return 0;

	/* For a reset or an mmap, the core goes on to compute the page's offset in two steps. */
	if (!irqs_disabled())
		chainpmu_fold_timer_keep_away();
	return to_chainpmu_event(event)->page_index;
}

void chainpmu_suspend(struct chainpmu_cpu *cpu)
{
	unsigned long counting = cpu->started & ~cpu->carries;
	unsigned int index;

	chainpmu_recall_forget(cpu, U32_MAX);
	cpu->suspended = counting;
	disable(cpu, cpu->started);
	for_each_set_bit(index, &counting, PMUV3_MAX_COUNTERS)
		stop(cpu, cpu->events[index]);
}

void chainpmu_resume(struct chainpmu_cpu *cpu)
{
	unsigned long suspended = cpu->suspended;
	unsigned int index;

	cpu->suspended = 0;
	for_each_set_bit(index, &suspended, PMUV3_MAX_COUNTERS)
		restart(cpu, cpu->events[index]);
	/* Power-up clears it, and a system suspend happens in the middle of a task's turn. */
	chainpmu_access_update(cpu);
	enable_started(cpu);
}
