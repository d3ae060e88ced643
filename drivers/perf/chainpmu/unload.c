// SPDX-License-Identifier: GPL-2.0
/*
 * A software event that joins a group of ours moves into our context, and stays
 * there when our events are closed. It holds no reference on this module, so we
 * hold one for it, and look from time to time whether it has gone.
 */

#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/workqueue.h>

#include "compat.h"
#include "unload.h"

#define RECHECK_INTERVAL	(HZ / 4)

static void recheck(struct work_struct *work);

/* Owns one reference on the module each time that it is queued. */
static DECLARE_DELAYED_WORK(recheck_work, recheck);
static struct pmu *watched_pmu;
static atomic_t open_events;

/* The use that @closing makes of its context does not count. It may be NULL. */
static bool has_lodgers(struct pmu *pmu, const struct perf_event *closing)
{
	struct task_struct *process, *thread;
	bool found = false;
	unsigned int id;

	rcu_read_lock();
	for_each_possible_cpu(id)
		found |= compat_cpu_uses_pmu(id, pmu, closing);
	for_each_process_thread(process, thread)
		found |= compat_task_uses_pmu(thread, pmu, closing);
	rcu_read_unlock();
	return found;
}

static void hold_module(void)
{
	__module_get(THIS_MODULE);
	if (!schedule_delayed_work(&recheck_work, RECHECK_INTERVAL))
		module_put(THIS_MODULE);
}

static void recheck(struct work_struct *work)
{
	/* Open events hold the module themselves, and the last to close will look again. */
	if (!atomic_read(&open_events) && has_lodgers(watched_pmu, NULL))
		hold_module();
	module_put(THIS_MODULE);
}

/* Before 6.2 a task follows its pointer to us while it exits, where no search can find it. */
static void pin_module(void)
{
	static atomic_t pinned;

	if (atomic_xchg(&pinned, 1))
		return;

	__module_get(THIS_MODULE);
	pr_info("stays loaded until reboot: this kernel cannot unload a PMU that has counted a task\n");
}

void chainpmu_note_event_opened(struct perf_event *event)
{
	atomic_inc(&open_events);
	if (COMPAT_CORE_PMUS_SHARE_CONTEXT && event->attach_state & PERF_ATTACH_TASK)
		pin_module();
}

void chainpmu_note_event_closed(struct perf_event *event)
{
	if (!atomic_dec_and_test(&open_events) || !has_lodgers(event->pmu, event))
		return;

	pr_debug("stays loaded while a software event from one of its groups is open\n");
	watched_pmu = event->pmu;
	hold_module();
}

void chainpmu_prepare_unload(struct pmu *pmu)
{
	unsigned int id;

	/* It has dropped the last reference, but may not have returned yet. */
	cancel_delayed_work_sync(&recheck_work);

	for_each_possible_cpu(id)
		compat_retire_mux_timer(pmu, id);
}
