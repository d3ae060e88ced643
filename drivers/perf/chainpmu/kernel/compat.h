/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Gives one name to what kernels spell differently, and a COMPAT_* constant to
 * each difference in behaviour. probes.c decides each HAVE_*.
 */
#ifndef CHAINPMU_KERNEL_COMPAT_H
#define CHAINPMU_KERNEL_COMPAT_H

#include <linux/bitops.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/platform_device.h>
#include <linux/sched/clock.h>

#include "probed.h"

#ifdef HAVE_PMU_CONTEXT

#define COMPAT_CORE_PMUS_SHARE_CONTEXT	false
#define COMPAT_PMU_CAP_SECOND_CORE_PMU	0
#define compat_task_context(task)	READ_ONCE((task)->perf_event_ctxp)

/* Later kernels allocate each CPU's context by itself, and give the PMU a reference on it. */
#ifdef HAVE_CPU_CONTEXT_POINTERS
#define compat_cpu_context(pmu, cpu)	/* the kernel has __percpu on the wrong pointer */ \
	(*per_cpu_ptr((struct perf_cpu_pmu_context * __percpu __force *)(pmu)->cpu_pmu_context, \
		      cpu))
#define COMPAT_CPU_CONTEXT_OWN_REFS	1
#else
#define compat_cpu_context(pmu, cpu)	per_cpu_ptr((pmu)->cpu_pmu_context, cpu)
#define COMPAT_CPU_CONTEXT_OWN_REFS	0
#endif

/* Does the core call our pmu_disable() and pmu_enable() around all of @event's group? */
static inline bool compat_brackets_group(const struct perf_event *event)
{
	return true;
}

static inline bool compat_cpu_uses_pmu(int cpu, struct pmu *pmu, const struct perf_event *except)
{
	struct perf_event_pmu_context *context = &compat_cpu_context(pmu, cpu)->epc;
	int own = COMPAT_CPU_CONTEXT_OWN_REFS + (except && except->pmu_ctx == context);

	return READ_ONCE(context->ctx) && atomic_read(&context->refcount) > own;
}

/* How many events, with this one, tie its context to its PMU. 0 if its open failed. */
static inline int compat_pmu_context_users(const struct perf_event *event)
{
	return event->pmu_ctx ? atomic_read(&event->pmu_ctx->refcount) : 0;
}

static inline bool compat_context_uses_pmu(struct perf_event_context *ctx, struct pmu *pmu)
{
	struct perf_event_pmu_context *context;
	bool found = false;

	raw_spin_lock_irq(&ctx->lock);
	list_for_each_entry(context, &ctx->pmu_ctx_list, pmu_ctx_entry)
		found |= context->pmu == pmu;
	raw_spin_unlock_irq(&ctx->lock);
	return found;
}

/* The core runs this timer from when an event finds no counter until all have one. */
static inline bool compat_pmu_is_rotating(struct pmu *pmu)
{
	return compat_cpu_context(pmu, smp_processor_id())->hrtimer_active;
}

/* Has an event of this CPU, or of its running task, found no counter? */
static inline bool compat_pmu_has_waiting_event(struct pmu *pmu)
{
	struct perf_cpu_pmu_context *context = compat_cpu_context(pmu, smp_processor_id());

	return context->epc.rotate_necessary ||
	       (context->task_epc && context->task_epc->rotate_necessary);
}

/* Has @pmu any event on this CPU, or in the locked context @ctx? */
static inline bool compat_pmu_has_events(struct pmu *pmu, struct perf_event_context *ctx)
{
	struct perf_event_pmu_context *each;

	list_for_each_entry(each, &ctx->pmu_ctx_list, pmu_ctx_entry) {
		if (each->pmu == pmu && each->nr_events)
			return true;
	}
	return compat_cpu_context(pmu, smp_processor_id())->epc.nr_events;
}

#else /* Before 6.2, all core PMUs share one context, which points to just one of them. */

#define COMPAT_CORE_PMUS_SHARE_CONTEXT	true
#define COMPAT_PMU_CAP_SECOND_CORE_PMU	PERF_PMU_CAP_HETEROGENEOUS_CPUS
#define compat_task_context(task)	READ_ONCE((task)->perf_event_ctxp[perf_hw_context])

static inline bool compat_brackets_group(const struct perf_event *event)
{
	return event->ctx->pmu == event->pmu;
}

static inline bool compat_cpu_uses_pmu(int cpu, struct pmu *pmu, const struct perf_event *except)
{
	struct perf_event_context *ctx = &per_cpu_ptr(pmu->pmu_cpu_context, cpu)->ctx;

	/* The CPU holds one reference itself. */
	return ctx->pmu == pmu &&
	       refcount_read(&ctx->refcount) > 1 + (except && except->ctx == ctx);
}

/* These are not needed here: the first event of a task pins the module for good. */
static inline int compat_pmu_context_users(const struct perf_event *event) { return 0; }
static inline bool compat_context_uses_pmu(void *ctx, struct pmu *pmu) { return false; }

/* One rotation serves all core PMUs, so nothing is lent and these are never called. */
static inline bool compat_pmu_is_rotating(struct pmu *pmu) { return false; }
static inline bool compat_pmu_has_waiting_event(struct pmu *pmu) { return false; }
static inline bool compat_pmu_has_events(struct pmu *pmu, void *ctx) { return true; }

#endif /* HAVE_PMU_CONTEXT */

/* Is this CPU between perf_pmu_disable() and perf_pmu_enable() of @pmu? */
static inline bool compat_pmu_is_disabled(struct pmu *pmu)
{
#ifdef HAVE_PMU_DISABLE_COUNT
	return *this_cpu_ptr(pmu->pmu_disable_count);
#else
	return compat_cpu_context(pmu, smp_processor_id())->pmu_disable_count;
#endif
}

#ifdef PERF_PMU_CAP_EXTENDED_HW_TYPE
#define COMPAT_PMU_CAP_EXTENDED_HW_TYPE	PERF_PMU_CAP_EXTENDED_HW_TYPE
#else
#define COMPAT_PMU_CAP_EXTENDED_HW_TYPE	0
#endif

/* The in-tree driver's code fills in the mapped page, even where that driver has no CPU. */
#ifdef HAVE_ARM_PMUV3_H
#define COMPAT_INTREE_IS_BUILT		IS_ENABLED(CONFIG_ARM_PMUV3)
#else
#define COMPAT_INTREE_IS_BUILT		IS_ENABLED(CONFIG_HW_PERF_EVENTS)
#endif

/* From 5.17 the core counts each context's direct readers, and the in-tree driver goes by that. */
#ifdef HAVE_USER_READ_CNT

#define COMPAT_INTREE_GRANTS_ACCESS	true
#define COMPAT_PAGE_HAS_WIDTH		COMPAT_INTREE_IS_BUILT
#define COMPAT_FLAG_USER_READ		PERF_EVENT_FLAG_USER_READ_CNT

static inline bool compat_has_reader(const struct perf_event_context *ctx)
{
	return ctx->nr_user;
}

#else

#define COMPAT_INTREE_GRANTS_ACCESS	false
#define COMPAT_PAGE_HAS_WIDTH		false
#define COMPAT_FLAG_USER_READ		BIT(30)

/* Interrupts must be disabled. */
static inline bool compat_has_reader(const struct perf_event_context *ctx)
{
	const struct perf_event *event;

	list_for_each_entry_rcu(event, &ctx->event_list, event_entry) {
		if (event->pmu->module == THIS_MODULE && event->hw.flags & COMPAT_FLAG_USER_READ)
			return true;
	}
	return false;
}

#endif /* HAVE_USER_READ_CNT */

/* Is anything set in the words after config2? */
static inline bool compat_attr_has_later_config(const struct perf_event_attr *attr)
{
	u64 bits = 0;

#ifdef HAVE_ATTR_CONFIG3
	bits |= attr->config3;
#endif
#ifdef HAVE_ATTR_CONFIG4
	bits |= attr->config4;
#endif
	return bits;
}

#ifdef HAVE_ATTR_SIGTRAP
#define compat_attr_sigtrap(attr)	((attr)->sigtrap)
#else
#define compat_attr_sigtrap(attr)	((void)(attr), false)
#endif

#ifdef HAVE_PERF_TIME_CTX
#define COMPAT_TIME		time.time
#define COMPAT_TIMESTAMP	time.stamp
#else
#define COMPAT_TIME		time
#define COMPAT_TIMESTAMP	timestamp
#endif

#ifdef CONFIG_CGROUP_PERF
#define compat_is_cgroup_event(event)	unlikely((event)->cgrp)
#define compat_cgroup_clock(event)	this_cpu_ptr((event)->cgrp->info)
#else
#define compat_is_cgroup_event(event)	((void)(event), false)
#define compat_cgroup_clock(event)	((event)->ctx)
#endif

/* The time by which the core accounts for a running event, as the core last updated it. */
static inline u64 compat_event_time(const struct perf_event *event)
{
	return compat_is_cgroup_event(event) ? compat_cgroup_clock(event)->COMPAT_TIME :
					       event->ctx->COMPAT_TIME;
}

/* The same time at this moment. */
static inline u64 compat_event_time_now(const struct perf_event *event)
{
	u64 updated = compat_is_cgroup_event(event) ? compat_cgroup_clock(event)->COMPAT_TIMESTAMP :
						      event->ctx->COMPAT_TIMESTAMP;

	return compat_event_time(event) + local_clock() - updated;
}

/* Before 6.10 an attached program took the place of the overflow handler. */
static inline bool compat_handler_skips_bpf(const struct perf_event *event)
{
#if defined(CONFIG_BPF_SYSCALL) && !defined(HAVE_ORIG_OVERFLOW_HANDLER)
	return READ_ONCE(event->prog);
#else
	return false;
#endif
}

static inline void compat_hrtimer_setup(struct hrtimer *timer,
					enum hrtimer_restart (*expired)(struct hrtimer *timer),
					enum hrtimer_mode mode)
{
#ifdef HAVE_HRTIMER_SETUP
	hrtimer_setup(timer, expired, CLOCK_MONOTONIC, mode);
#else
	hrtimer_init(timer, CLOCK_MONOTONIC, mode);
	timer->function = expired;
#endif
}

/* The CPUs for which a device's first interrupt, a private one, is meant. */
static inline void compat_private_irq_cpus(struct platform_device *pdev, int irq,
					   struct cpumask *cpus)
{
#ifdef HAVE_PLATFORM_GET_IRQ_AFFINITY
	const struct cpumask *affinity;

	if (platform_get_irq_affinity(pdev, 0, &affinity) == irq)
		cpumask_copy(cpus, affinity);
#else
	irq_get_percpu_devid_partition(irq, cpus);
#endif
}

/* Where partitions share one number, a request for all CPUs would clash with the in-tree one. */
static inline int compat_request_private_irq(int irq, irq_handler_t handler, const char *name,
					     const struct cpumask *cpus, void __percpu *cookie)
{
#ifdef HAVE_REQUEST_PERCPU_IRQ_AFFINITY
	return request_percpu_irq_affinity(irq, handler, name, cpus, cookie);
#else
	return request_percpu_irq(irq, handler, name, cookie);
#endif
}

#ifndef IRQ_WORK_INIT_HARD
#define IRQ_WORK_INIT_HARD(function) \
	((struct irq_work){ .flags = ATOMIC_INIT(IRQ_WORK_HARD_IRQ), .func = (function) })
#endif

static inline int compat_request_disabled_irq(int irq, irq_handler_t handler, unsigned long flags,
					      const char *name, void *cookie)
{
#ifdef IRQF_NO_AUTOEN
	return request_irq(irq, handler, flags | IRQF_NO_AUTOEN, name, cookie);
#else
	int err;

	if (irq_has_action(irq))
		return -EBUSY;

	irq_set_status_flags(irq, IRQ_NOAUTOEN);
	err = request_irq(irq, handler, flags, name, cookie);
	irq_clear_status_flags(irq, IRQ_NOAUTOEN);
	return err;
#endif
}

static inline void compat_irq_set_affinity(int irq, const struct cpumask *cpus)
{
#ifdef HAVE_IRQ_SET_AND_HINT
	irq_set_affinity(irq, cpus);
#else
	/* The only exported way. The affinity outlasts the hint, which free_irq() objects to. */
	irq_set_affinity_hint(irq, cpus);
	irq_set_affinity_hint(irq, NULL);
#endif
}

/* A sysctl table ends with an empty entry, which old kernels need and new ones reject. */
#ifdef HAVE_REGISTER_SYSCTL_SZ
#define compat_register_one_sysctl(path, table)	register_sysctl_sz(path, table, 1)
#else
#define compat_register_one_sysctl(path, table)	register_sysctl(path, table)
#endif

#ifdef HAVE_SYSCTL_CONST_TABLE
#define COMPAT_SYSCTL_CONST	const
#else
#define COMPAT_SYSCTL_CONST
#endif

/* With control-flow integrity, a probe must have exactly its tracepoint's type. */
#ifdef HAVE_SCHED_SWITCH_WITHOUT_STATE
#define COMPAT_SCHED_SWITCH_PROBE(name, from, to) \
	void name(void *unused, bool preempt, struct task_struct *(from), struct task_struct *(to))
#else
#define COMPAT_SCHED_SWITCH_PROBE(name, from, to) \
	void name(void *unused, bool preempt, struct task_struct *(from), \
		  struct task_struct *(to), unsigned int state)
#endif

/* The in-tree driver's sets of counters, which before 6.12 began with the cycle counter. */
#ifdef HAVE_ARM_PMU_CNTR_MASK
#define compat_intree_counters(arm_pmu)	((u32)(arm_pmu)->cntr_mask[0])
#define COMPAT_INTREE_ROTATION		0
#else
#define compat_intree_counters(arm_pmu)	((u32)GENMASK((arm_pmu)->num_events - 1, 0))
#define COMPAT_INTREE_ROTATION		1
#endif

#ifdef HAVE_ARM_PMU_AVOID_PMCCNTR
#define compat_intree_avoids_cycle_counter(arm_pmu)	((arm_pmu)->avoid_pmccntr)
#else
#define compat_intree_avoids_cycle_counter(arm_pmu)	((void)(arm_pmu), false)
#endif

/* From 6.13 on PMUv3p9, the in-tree driver expects an event of its own on every used counter. */
#ifdef HAVE_PMUACR
#define COMPAT_INTREE_SHARES_V3P9	false
#else
#define COMPAT_INTREE_SHARES_V3P9	true
#endif

#endif /* CHAINPMU_KERNEL_COMPAT_H */
