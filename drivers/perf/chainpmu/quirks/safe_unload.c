// SPDX-License-Identifier: GPL-2.0

#include <linux/device.h>
#include <linux/hashtable.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "../compat.h"
#include "safe_unload.h"

#define RECHECK_INTERVAL	(HZ / 4)

static void recheck(struct work_struct *work);

/* Owns one reference on the module each time that it is queued. */
static DECLARE_DELAYED_WORK(recheck_work, recheck);
static struct pmu *watched_pmu;
static atomic_t open_events;

/* A task's context in which something else still used the PMU when one of our events left. */
struct suspect {
	struct hlist_node node;
	struct perf_event_context *ctx;		/* counts us as a reference */
};

static DEFINE_MUTEX(suspects_lock);
static DEFINE_HASHTABLE(suspects, 8);
static unsigned int nr_suspects, nr_after_pruning;

static struct suspect *find_suspect(const struct perf_event_context *ctx)
{
	struct suspect *suspect;

	hash_for_each_possible(suspects, suspect, node, (unsigned long)ctx) {
		if (suspect->ctx == ctx)
			return suspect;
	}
	return NULL;
}

static void remember(struct perf_event_context *ctx)
{
	struct suspect *suspect = kmalloc(sizeof(*suspect), GFP_KERNEL | __GFP_NOFAIL);

	refcount_inc(&ctx->refcount);
	suspect->ctx = ctx;
	hash_add(suspects, &suspect->node, (unsigned long)ctx);
	nr_suspects++;
}

static void forget(struct suspect *suspect)
{
	/* Its task holds it too. If we are last, that has exited, and only the memory is left. */
	if (refcount_dec_and_test(&suspect->ctx->refcount))
		kfree_rcu(suspect->ctx, rcu_head);
	hash_del(&suspect->node);
	kfree(suspect);
	nr_suspects--;
}

static void prune(struct pmu *pmu)
{
	struct hlist_node *next;
	struct suspect *suspect;
	unsigned int bucket;

	hash_for_each_safe(suspects, bucket, next, suspect, node) {
		if (!compat_context_uses_pmu(suspect->ctx, pmu))
			forget(suspect);
	}
	nr_after_pruning = nr_suspects;
}

/* An inherited lodger does not outlive its original, so only originals matter. */
static void note_what_stays_in_task(struct perf_event *closing)
{
	struct suspect *suspect;
	bool others_stay;

	if (!(closing->attach_state & PERF_ATTACH_TASK) || closing->parent ||
	    !compat_pmu_context_users(closing))
		return;

	mutex_lock(&suspects_lock);
	others_stay = compat_pmu_context_users(closing) > 1;
	suspect = find_suspect(closing->ctx);
	if (others_stay && !suspect)
		remember(closing->ctx);
	else if (!others_stay && suspect)
		forget(suspect);

	/* Or the dead would pile up while some other event stays open. */
	if (nr_suspects > 2 * nr_after_pruning + HASH_SIZE(suspects))
		prune(closing->pmu);
	mutex_unlock(&suspects_lock);
}

/* The use that @closing makes of its context does not count. It may be NULL. */
static bool may_have_lodgers(struct pmu *pmu, const struct perf_event *closing)
{
	bool found;
	unsigned int id;

	mutex_lock(&suspects_lock);
	if (!closing)
		prune(pmu);
	found = nr_suspects;
	mutex_unlock(&suspects_lock);

	for_each_possible_cpu(id)
		found |= compat_cpu_uses_pmu(id, pmu, closing);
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
	if (!atomic_read(&open_events) && may_have_lodgers(watched_pmu, NULL))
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
	note_what_stays_in_task(event);
	if (!atomic_dec_and_test(&open_events) || !may_have_lodgers(event->pmu, event))
		return;

	pr_debug("stays loaded while a software event from one of its groups is open\n");
	watched_pmu = event->pmu;
	hold_module();
}

void chainpmu_prepare_unload(struct pmu *pmu)
{
	static const struct attribute mux_interval = { .name = "perf_event_mux_interval_ms" };
	unsigned int id;

	/* It has dropped the last reference, but may not have returned yet. */
	cancel_delayed_work_sync(&recheck_work);

	/*
	 * A write to this file arms the timers. It also takes the hotplug lock, which can
	 * deadlock where the core waits for the writer while it holds its list of PMUs.
	 */
	sysfs_remove_file(&pmu->dev->kobj, &mux_interval);
	for_each_possible_cpu(id)
		compat_cancel_mux_timer(pmu, id);
}
