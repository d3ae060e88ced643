// SPDX-License-Identifier: GPL-2.0

#include <linux/sched/task_stack.h>

#include <asm/irq_regs.h>

#include "../compat.h"
#include "deliver.h"

static void write_sample(struct perf_event *event, u64 weight, struct pt_regs *regs)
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

static bool deliver(struct perf_event *event, u64 weight, struct pt_regs *regs)
{
	if (!regs || (user_mode(regs) ? event->attr.exclude_user : event->attr.exclude_kernel))
		return false;

	/* The program may be a filter, so writing the sample without it would be wrong too. */
	if (compat_has_unreachable_bpf(event)) {
		pr_info_once("no samples for an event with a BPF program: this kernel lets no module run it\n");
		return false;
	}

	write_sample(event, weight, regs);
	return true;
}

/* Where the task entered the kernel would not do: system calls would get all of the weight. */
bool chainpmu_deliver_tick(struct perf_event *event, u64 weight)
{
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
