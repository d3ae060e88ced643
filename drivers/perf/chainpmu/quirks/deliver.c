// SPDX-License-Identifier: GPL-2.0

#include <linux/sched/task_stack.h>
#include <linux/trace_events.h>

#include <asm/irq_regs.h>

#include "../compat.h"
#include "deliver.h"

static __always_inline void write_sample(struct perf_event *event, u64 weight,
					 struct pt_regs *regs)
{
	perf_overflow_handler_t handler = READ_ONCE(event->overflow_handler);
	const struct perf_event *opened = event->parent ?: event;
	struct perf_sample_data data;

	/* PERF_EVENT_IOC_REFRESH asks for so many samples, and then for the event to stop. */
	event->pending_kill = POLL_IN;
	if (atomic_read(&event->event_limit) && atomic_dec_and_test(&event->event_limit)) {
		event->pending_kill = POLL_HUP;
		compat_queue_disable(event);
	}

	perf_sample_data_init(&data, 0, weight);
	handler(event, &data, regs);

	/* O_ASYNC asks for a signal with each. */
	if (opened->fasync)
		compat_queue_wakeup(event);
}

#ifdef CONFIG_EVENT_TRACING

/* In hw.interrupts. From Linux 6.16, a software event can throttle its whole group. */
#define THROTTLED	U64_MAX

static noinline bool overflow_as_tracepoint(struct perf_event *event, u64 weight,
					    struct pt_regs *regs)
{
	/* Only software events use this node. */
	struct hlist_head just_this_event = { .first = &event->hlist_entry };
	struct hw_perf_event *hwc = &event->hw;
	s64 period_left = local64_read(&hwc->period_left);
	struct trace_entry record;
	u64 increment = 0;
	int context;

	if (event->state != PERF_EVENT_STATE_ACTIVE || hwc->interrupts == THROTTLED)
		return false;

	/* perf_tp_event() gives it back. */
	context = perf_swevent_get_recursion_context();
	if (context < 0)
		return false;

	/*
	 * The core adds the increment to the count, and overflows once if no period is left.
	 * The weight is last_period, except in this case, where it has to be the increment.
	 */
	if (event->attr.sample_type & PERF_SAMPLE_PERIOD && !event->attr.freq)
		increment = weight;
	hwc->last_period = weight;
	hwc->interrupts = 0;
	local64_set(&hwc->period_left, 0);

	local64_sub(increment, &event->count);
	perf_tp_event(0, increment, &record, 0, regs, &just_this_event, context, NULL);
	if (!hwc->interrupts)
		local64_add(increment, &event->count);

	local64_set(&hwc->period_left, period_left);
	return hwc->interrupts;
}

#else /* No program can be attached, and sigtrap is refused. */

static bool overflow_as_tracepoint(struct perf_event *event, u64 weight, struct pt_regs *regs)
{
	return false;
}

#endif /* CONFIG_EVENT_TRACING */

static __always_inline bool deliver(struct perf_event *event, u64 weight, struct pt_regs *regs)
{
	if (!regs || (user_mode(regs) ? event->attr.exclude_user : event->attr.exclude_kernel))
		return false;

	if (compat_handler_skips_bpf(event) || compat_attr_sigtrap(&event->attr))
		return overflow_as_tracepoint(event, weight, regs);

	write_sample(event, weight, regs);
	return true;
}

/* Where the task entered the kernel would not do: system calls would get all of the weight. */
bool chainpmu_deliver_tick(struct perf_event *event, u64 weight)
{
	bool in_guest = current->flags & PF_VCPU;

	if (in_guest ? event->attr.exclude_guest : event->attr.exclude_host)
		return false;
	return deliver(event, weight, get_irq_regs());
}

bool chainpmu_deliver_overflow(struct perf_event *event, u64 weight)
{
	struct pt_regs *regs = get_irq_regs();

	/*
	 * The counter overflowed in user mode, just before the task entered the kernel.
	 * Not for a guest's thread: the core would report the guest's address, whatever it is.
	 */
	if (event->attr.exclude_kernel && regs && !user_mode(regs) && current->mm &&
	    !(current->flags & (PF_KTHREAD | PF_VCPU)))
		regs = task_pt_regs(current);
	return deliver(event, weight, regs);
}
