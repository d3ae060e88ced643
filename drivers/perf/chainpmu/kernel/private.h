/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every write to state that the kernel keeps for itself. Each stands in for a
 * function that is not exported, and names it. A probe notices a renamed field
 * but not a changed meaning, so read those functions again for each new kernel.
 *
 * Unless a comment says otherwise, the function is in kernel/events/core.c and
 * the versions in brackets are those in which it was read. The in-tree driver's
 * own methods write its state for us in intree/share.c.
 */
#ifndef CHAINPMU_KERNEL_PRIVATE_H
#define CHAINPMU_KERNEL_PRIVATE_H

#include <linux/device.h>
#include <linux/preempt.h>
#include <linux/trace_events.h>

#include "compat.h"

/*
 * Imitates armv8pmu_get_event_idx() and armv8pmu_clear_event_idx() of the in-tree
 * driver [5.10, 6.12, 7.3]. That driver writes its mask only on its own CPU with
 * interrupts disabled, as we do. Its interrupt can be an NMI, but only reads.
 */
static inline void private_set_used_mask(unsigned long *used_mask, unsigned long used)
{
	WRITE_ONCE(*used_mask, used);
}

/*
 * Imitates perf_event_update_time() [5.10, 6.1, 6.12, 7.3] for an event that has waited @ns for
 * a counter. While an event is active, only its CPU changes its times, with interrupts disabled.
 */
static inline void private_add_enabled_time(struct perf_event *event, u64 ns)
{
	WRITE_ONCE(event->total_time_enabled, event->total_time_enabled + ns);
}

/*
 * Imitates the same function, but leaves the last @lost ns out of the running time. @now may be
 * ahead of the context's time, which the core brings up to date before it next uses tstamp.
 */
static inline void private_lose_running_time(struct perf_event *event, u64 now, u64 lost)
{
	u64 passed = max_t(s64, now - event->tstamp, 0);
	u64 running = event->total_time_running + passed;

	event->tstamp += passed;
	private_add_enabled_time(event, passed);
	WRITE_ONCE(event->total_time_running, running - min(lost, running));
}

/*
 * Imitates forward_event_to_ibs() in arch/x86/events/amd/ibs.c [7.3]. If a PMU changes
 * an event's type and returns -ENOENT, perf_init_event() tries again [5.10, 6.1, 6.12, 7.3].
 */
static inline void private_set_event_type(struct perf_event *event, u32 type, u64 config)
{
	event->attr.type = type;
	event->attr.config = config;
}

/*
 * Imitates armpmu_alloc() and armv8_pmu_init() of the in-tree driver [5.10, 7.3], which set
 * its methods once. Every caller loads one anew, and must find the old or the new.
 */
#define private_set_method(slot, function)	WRITE_ONCE(*(slot), function)

/*
 * Imitates pmu_parse_irqs() of the in-tree driver [5.10, 7.3], which sets this flag for a node
 * with no interrupt. The core then refuses events that sample, and adjusts no period.
 */
static inline void private_allow_sampling(struct pmu *pmu, bool allows)
{
	int others = pmu->capabilities & ~PERF_PMU_CAP_NO_INTERRUPT;

	WRITE_ONCE(pmu->capabilities, others | (allows ? 0 : PERF_PMU_CAP_NO_INTERRUPT));
}

/*
 * Imitates, with a @change of 1 or -1, what these do to a locked context:
 *
 * - perf_pin_task_context() and perf_unpin_context() [5.10, 6.1, 6.12, 7.3]. Otherwise the core
 *   swaps the contexts of threads that have inherited the same events, with the counters running.
 * - list_add_event() and list_del_event() for an rdpmc event [6.1, 6.12, 7.3], so that either
 *   driver grants access. Older kernels keep no such count, and there the flag is our own.
 */
static inline void private_count_pmccntr_event(struct perf_event *event, int change)
{
	lockdep_assert_held(&event->ctx->lock);
	event->ctx->pin_count += change;
#ifdef HAVE_USER_READ_CNT
	event->ctx->nr_user += change;
#else
	event->hw.flags ^= COMPAT_FLAG_USER_READ;
#endif
}

/*
 * Imitates __perf_event_overflow() and perf_event_disable_inatomic() [5.10, 6.1, 6.12, 7.3]:
 * PERF_EVENT_IOC_REFRESH asks for so many samples, and then for the event to stop.
 */
static inline void private_count_against_limit(struct perf_event *event)
{
	event->pending_kill = POLL_IN;
	if (!atomic_read(&event->event_limit) || !atomic_dec_and_test(&event->event_limit))
		return;

	event->pending_kill = POLL_HUP;
#if defined(HAVE_EVENT_PENDING_DISABLE_IRQ)
	event->pending_disable = 1;
	irq_work_queue(&event->pending_disable_irq);
#elif defined(HAVE_EVENT_PENDING_IRQ)
	event->pending_disable = 1;
	irq_work_queue(&event->pending_irq);
#else
	WRITE_ONCE(event->pending_disable, smp_processor_id());
	irq_work_queue(&event->pending);
#endif
}

/* Imitates __perf_event_overflow() where it queues the signal for O_ASYNC. */
static inline void private_queue_signal(struct perf_event *event)
{
	event->pending_wakeup = 1;
#ifdef HAVE_EVENT_PENDING_IRQ
	irq_work_queue(&event->pending_irq);
#else
	irq_work_queue(&event->pending);
#endif
}

#ifdef CONFIG_EVENT_TRACING

/*
 * Imitates the state in which perf_swevent_event() [5.10, 6.1, 6.12, 7.3] finds an event whose
 * period is over, for perf_tp_event() to take a sample of @weight. Returns whether it did.
 */
static inline bool private_overflow_as_tracepoint(struct perf_event *event, u64 weight,
						  struct pt_regs *regs)
{
	/* Only software events use this node. */
	struct hlist_head just_this_event = { .first = &event->hlist_entry };
	struct hw_perf_event *hwc = &event->hw;
	s64 period_left = local64_read(&hwc->period_left);
	struct trace_entry record;
	u64 increment = 0;
	int context;

	/* From Linux 6.16, a software event can throttle its whole group. */
	if (event->state != PERF_EVENT_STATE_ACTIVE || hwc->interrupts == U64_MAX)
		return false;

	/* perf_tp_event() releases the recursion context. */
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
#define private_overflow_as_tracepoint(...)	false
#endif

/* Imitates get_ctx() [6.12, 7.3]. */
static inline void private_get_context(struct perf_event_context *ctx)
{
	refcount_inc(&ctx->refcount);
}

/*
 * Imitates put_ctx() [6.12, 7.3]. If we are last, the task has exited and only memory is left.
 * Only a failed fork waits for the count to fall, and we never hold such a context.
 */
static inline void private_put_context(struct perf_event_context *ctx)
{
	if (refcount_dec_and_test(&ctx->refcount))
		kfree_rcu(ctx, rcu_head);
}

/* Imitates the device_del() behind perf_pmu_unregister() [5.10, 6.1, 6.12, 7.3], for one file. */
static inline void private_remove_mux_interval_file(struct pmu *pmu)
{
	static const struct attribute file = { .name = "perf_event_mux_interval_ms" };

	sysfs_remove_file(&pmu->dev->kobj, &file);
}

#ifdef CONFIG_PREEMPT_NOTIFIERS

/*
 * Imitates preempt_notifier_register() in kernel/sched/core.c [5.10, 6.1, 6.12, 7.3], but
 * adds to the end of the running task's list, which must not be empty.
 */
static inline void private_append_preempt_notifier(struct preempt_notifier *notifier)
{
	struct hlist_node *last = current->preempt_notifiers.first;

	while (last->next)
		last = last->next;
	hlist_add_behind(&notifier->link, last);
}

/* Imitates preempt_notifier_unregister() without its poison: the scheduler reads the link next. */
static inline void private_remove_preempt_notifier(struct preempt_notifier *notifier)
{
	hlist_del_init(&notifier->link);
}

#endif /* CONFIG_PREEMPT_NOTIFIERS */

#ifdef HAVE_PMU_CONTEXT

/* Imitates what a write to perf_event_mux_interval_ms stores [6.12, 7.3], for this CPU. */
static inline void private_set_mux_interval(struct pmu *pmu, ktime_t interval)
{
	compat_cpu_context(pmu, smp_processor_id())->hrtimer_interval = interval;
}

/*
 * Imitates merge_sched_in() and perf_mux_hrtimer_restart() [6.12, 7.3] for an event that
 * has found no counter. Our timer expires at once, and the core schedules @event again.
 */
static inline void private_ask_for_rotation(struct perf_event *event)
{
	struct perf_cpu_pmu_context *context = compat_cpu_context(event->pmu, smp_processor_id());

	event->pmu_ctx->rotate_necessary = 1;

	raw_spin_lock(&context->hrtimer_lock);
	if (!context->hrtimer_active) {
		context->hrtimer_active = 1;
		hrtimer_start(&context->hrtimer, ktime_get(), HRTIMER_MODE_ABS_PINNED_HARD);
	}
	raw_spin_unlock(&context->hrtimer_lock);
}

/* Does what perf_pmu_unregister() [6.12, 7.3] omits before it frees this timer. */
static inline void private_cancel_mux_timer(struct pmu *pmu, int cpu)
{
	hrtimer_cancel(&compat_cpu_context(pmu, cpu)->hrtimer);
}

#else /* All core PMUs share one multiplexing timer, which is never freed. */

static inline void private_set_mux_interval(struct pmu *pmu, ktime_t interval) { }
static inline void private_ask_for_rotation(struct perf_event *event) { }
static inline void private_cancel_mux_timer(struct pmu *pmu, int cpu) { }

#endif /* HAVE_PMU_CONTEXT */

#endif /* CHAINPMU_KERNEL_PRIVATE_H */
