// SPDX-License-Identifier: GPL-2.0

#include <linux/module.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "workarounds.h"

#define POLL_INTERVAL	(HZ / 4)
#define PRUNING_SLACK	256

static void poll_for_users(struct work_struct *work);

/* Owns one reference on the module each time that it is queued. */
static DECLARE_DELAYED_WORK(poll_work, poll_for_users);
static struct pmu *polled_pmu;
static atomic_t open_events;

/*
 * The tasks' contexts in which another event still used our PMU when one of ours closed.
 * We are not told whether that is a software event. Each entry holds a reference.
 */
static DEFINE_XARRAY(contexts);
static DEFINE_MUTEX(contexts_lock);
static unsigned int nr_contexts, nr_after_pruning;

static unsigned long key_of(const struct perf_event_context *ctx)
{
	return (unsigned long)ctx / sizeof(*ctx);
}

static void remember(struct perf_event_context *ctx)
{
	if (xa_store(&contexts, key_of(ctx), ctx, GFP_KERNEL | __GFP_NOFAIL))
		return;
	private_get_context(ctx);
	nr_contexts++;
}

static void forget(struct perf_event_context *ctx)
{
	if (!xa_erase(&contexts, key_of(ctx)))
		return;
	private_put_context(ctx);
	nr_contexts--;
}

static void prune(struct pmu *pmu)
{
	struct perf_event_context *ctx;
	unsigned long key;

	xa_for_each(&contexts, key, ctx) {
		if (!compat_context_uses_pmu(ctx, pmu))
			forget(ctx);
	}
	nr_after_pruning = nr_contexts;
}

static void note_context_of(struct perf_event *closing)
{
	/* An inherited event ends with its parent at the latest, so only parents matter. */
	if (!(closing->attach_state & PERF_ATTACH_TASK) || closing->parent ||
	    !compat_pmu_context_users(closing))
		return;

	mutex_lock(&contexts_lock);
	if (compat_pmu_context_users(closing) > 1)
		remember(closing->ctx);
	else
		forget(closing->ctx);

	/* Otherwise the contexts of dead tasks would pile up while any event is open. */
	if (nr_contexts > 2 * nr_after_pruning + PRUNING_SLACK)
		prune(closing->pmu);
	mutex_unlock(&contexts_lock);
}

/* May any event point to @pmu, other than @closing? That may be NULL. */
static bool may_have_users(struct pmu *pmu, const struct perf_event *closing)
{
	bool found;
	unsigned int id;

	mutex_lock(&contexts_lock);
	if (!closing)
		prune(pmu);
	found = nr_contexts;
	mutex_unlock(&contexts_lock);

	for_each_possible_cpu(id)
		found |= compat_cpu_uses_pmu(id, pmu, closing);
	return found;
}

static void hold_module(void)
{
	__module_get(THIS_MODULE);
	if (!schedule_delayed_work(&poll_work, POLL_INTERVAL))
		module_put(THIS_MODULE);
}

static void poll_for_users(struct work_struct *work)
{
	/* Open events hold the module themselves, and the last to close will look again. */
	if (!chainpmu_has_open_events() && may_have_users(polled_pmu, NULL))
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
	note_context_of(event);
	if (!atomic_dec_and_test(&open_events) || !may_have_users(event->pmu, event))
		return;

	pr_debug("stays loaded while a software event from one of its groups is open\n");
	polled_pmu = event->pmu;
	hold_module();
}

bool chainpmu_has_open_events(void)
{
	return atomic_read(&open_events);
}

void chainpmu_prepare_unload(struct pmu *pmu)
{
	unsigned int id;

	/* The work has dropped the last reference, but may not have returned yet. */
	cancel_delayed_work_sync(&poll_work);

	/*
	 * A write to this file arms the timers. It also takes the hotplug lock, which can
	 * deadlock where the core waits for the writer while it holds its list of PMUs.
	 */
	private_remove_mux_interval_file(pmu);
	for_each_possible_cpu(id)
		private_cancel_mux_timer(pmu, id);
}
