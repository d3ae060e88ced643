// SPDX-License-Identifier: GPL-2.0

#include <linux/sched/task_stack.h>

#include <asm/irq_regs.h>

#include "kernel/private.h"
#include "sampling.h"

static __always_inline void write_sample(struct perf_event *event, u64 weight,
					 struct pt_regs *regs)
{
	perf_overflow_handler_t handler = READ_ONCE(event->overflow_handler);
	const struct perf_event *opened = event->parent ?: event;
	struct perf_sample_data data;

	private_count_against_limit(event);
	perf_sample_data_init(&data, 0, weight);
	handler(event, &data, regs);

	if (opened->fasync)
		private_queue_signal(event);
}

static __always_inline bool deliver(struct perf_event *event, u64 weight, struct pt_regs *regs)
{
	if (!regs || (user_mode(regs) ? event->attr.exclude_user : event->attr.exclude_kernel))
		return false;

	if (compat_handler_skips_bpf(event) || compat_attr_sigtrap(&event->attr))
		return private_overflow_as_tracepoint(event, weight, regs);

	write_sample(event, weight, regs);
	return true;
}

bool chainpmu_sample_is_awaited(const struct perf_event *event)
{
	return (event->parent ?: event)->fasync || compat_attr_sigtrap(&event->attr) ||
	       atomic_read(&event->event_limit);
}

/* A tick in the kernel is not moved to user mode: system calls would get all of the weight. */
bool chainpmu_deliver_tick(struct perf_event *event, u64 weight)
{
	bool in_guest = current->flags & PF_VCPU;

	if (in_guest ? event->attr.exclude_guest : event->attr.exclude_host)
		return false;
	return deliver(event, weight, get_irq_regs());
}

struct pt_regs *chainpmu_last_user_regs(struct pt_regs *regs)
{
	/* For a guest's thread, the core would report the guest's address. */
	if (!regs || user_mode(regs) || !current->mm || current->flags & (PF_KTHREAD | PF_VCPU))
		return regs;
	return task_pt_regs(current);
}

bool chainpmu_deliver_overflow(struct perf_event *event, u64 weight)
{
	struct pt_regs *regs = get_irq_regs();

	/* The counter overflowed in user mode, if only just before the task entered the kernel. */
	if (event->attr.exclude_kernel)
		regs = chainpmu_last_user_regs(regs);
	return deliver(event, weight, regs);
}
