// SPDX-License-Identifier: GPL-2.0

#include "core/overflow.h"
#include "fold.h"
#include "kernel/private.h"

#define INTERVAL_NS	(CHAINPMU_FOLD_INTERVAL_MS * NSEC_PER_MSEC)
#define LONGEST_GAP_NS	(CHAINPMU_LONGEST_FOLD_GAP_MS * NSEC_PER_MSEC)

atomic_t chainpmu_expects_reset;

static void log_harm(struct irq_work *work);

/* Nothing may be logged inside a context switch. */
static DEFINE_IRQ_WORK(reprogramming_message, log_harm);
static DEFINE_IRQ_WORK(reset_message, log_harm);

static void log_harm(struct irq_work *work)
{
	pr_warn_ratelimited("something else has %s: events have lost running time\n",
			    work == &reset_message ? "reset a counter" : "reprogrammed the PMU");
}

/* Adds to the enabled time, since the running time may have been reported and must not fall. */
static void show_loss(struct perf_event *event, s64 ns)
{
	struct perf_event *leader = event->group_leader;

	ns = max_t(s64, ns, 1);
	private_add_enabled_time(event, ns);
	chainpmu_page_update(event);
	/* A read of a whole group gives only the leader's times. */
	if (leader != event) {
		private_add_enabled_time(leader, ns / max(leader->nr_siblings, 1) + 1);
		chainpmu_page_update(leader);
	}
}

/* Puts the counter back where the last fold found it, so that no direct read goes back. */
static void undo_reset(struct perf_event *event, u64 last)
{
	const struct chainpmu_slot *slot = chainpmu_slot_of(event);
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();

	if (cpu->ledger.enabled & slot->counters)
		chainpmu_overflow_reload(slot, last, last);
	cpu->was_reset = true;
	irq_work_queue(&reset_message);
}

/* Could a true wrap have come in this time? Then its counts must be kept: they may be right. */
static bool may_be_wrap(const struct chainpmu_slot *slot, u32 step, s64 gap)
{
	return slot->way == CHAINPMU_WIDENED && step / (U32_MAX / LONGEST_GAP_NS) < gap;
}

/* May the counts of a long gap go, with their time? Then scaling gives a true estimate. */
static bool may_drop_counts(struct perf_event *event)
{
	return !to_chainpmu_event(event)->page_index && !is_sampling_event(event) &&
	       !event->group_leader->nr_siblings && !compat_is_cgroup_event(event);
}

static void add_step(struct perf_event *event, u64 now, s64 gap)
{
	const struct chainpmu_slot *slot = chainpmu_slot_of(event);
	u64 last = local64_read(&event->hw.prev_count);
	u64 position = chainpmu_counter_read(slot, last);
	bool may_be_reset = chainpmu_is_behind(position, last) &&
			    (slot->way == CHAINPMU_NATIVE || atomic_read(&chainpmu_expects_reset));
	/* The timer is late only while interrupts are off, and user mode does not run then. */
	bool is_late = slot->way == CHAINPMU_WIDENED && gap > LONGEST_GAP_NS &&
		       !event->attr.exclude_kernel;

	/* An NMI may have interrupted a change to the ledger, so it leaves this to a later fold. */
	if (may_be_reset && in_nmi())
		return;
	if (may_be_reset && !may_be_wrap(slot, position - last, gap)) {
		undo_reset(event, last);
		show_loss(event, gap);
		return;
	}

	position = chainpmu_position(slot, last, position);
	local64_set(&event->hw.prev_count, position);
	if (is_late && may_drop_counts(event)) {
		/* Nobody can have been told a running time since the timer was due. */
		private_lose_running_time(event, now, gap - INTERVAL_NS);
		chainpmu_page_update(event);
		return;
	}

	local64_add(position - last, &event->count);
	if (is_late || may_be_reset)
		show_loss(event, gap);
}

void chainpmu_fold_carefully(struct perf_event *event, u64 now)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	s64 gap = in_nmi() ? 0 : now - ours->folded_at;
	int state = event->hw.state;

	/* Keeps an NMI from folding the event meanwhile. */
	event->hw.state = PERF_HES_STOPPED;
	barrier();
	add_step(event, now, gap);
	if (gap > 0)
		ours->folded_at = now;
	barrier();
	event->hw.state = state;
}

static noinline void fold_at(struct perf_event *event, u64 now)
{
	chainpmu_fold_at(event, now, false);
}

void notrace chainpmu_fold(struct perf_event *event)
{
	/* Reading a pair takes a call. Without that case, this has no registers to save. */
	if (chainpmu_slot_of(event)->way == CHAINPMU_CHAINED)
		fold_at(event, event->tstamp);
	else
		chainpmu_fold_at(event, event->tstamp, false);
}

void chainpmu_fold_counters(struct chainpmu_cpu *cpu, u32 counters)
{
	struct perf_event *event;

	while ((event = chainpmu_next_event(cpu, &counters)))
		fold_at(event, compat_event_time_now(event));
}

/* When the PMU was reprogrammed is unknown, so events keep their counts and lose a token time. */
void chainpmu_note_reprogramming(struct chainpmu_cpu *cpu)
{
	u32 counters = cpu->ledger.enabled;
	struct perf_event *event;

	while ((event = chainpmu_next_event(cpu, &counters)))
		show_loss(event, NSEC_PER_MSEC);
	irq_work_queue(&reprogramming_message);
}

void chainpmu_fold_exit(void)
{
	irq_work_sync(&reprogramming_message);
	irq_work_sync(&reset_message);
}
