// SPDX-License-Identifier: GPL-2.0

#include <linux/device.h>

#include "workarounds.h"

static bool takes_events;
static void (*redirect_event)(struct perf_event *event);

/* device_add() asks each group for its files before it sends the uevent. */
static umode_t suppress_uevent(struct kobject *kobj, struct attribute *attr, int index)
{
	dev_set_uevent_suppress(kobj_to_dev(kobj), true);
	return 0;
}

static struct attribute no_file = { .name = "none" };
static struct attribute *no_files[] = { &no_file, NULL };

const struct attribute_group chainpmu_no_uevent_group = {
	.attrs = no_files,
	.is_visible = suppress_uevent,
};

void chainpmu_start_taking_events(struct pmu *pmu)
{
	/* An event that is accepted must find the contexts. */
	smp_store_release(&takes_events, true);
	dev_set_uevent_suppress(pmu->dev, false);
	kobject_uevent(&pmu->dev->kobj, KOBJ_ADD);
}

void chainpmu_stop_taking_events(struct pmu *pmu)
{
	WRITE_ONCE(takes_events, false);
	if (COMPAT_CORE_PMUS_SHARE_CONTEXT)
		return;

	/* An open that takes no reference on the module must see that we take no events. */
	smp_store_release(&pmu->module, NULL);
}

bool chainpmu_takes_events(void)
{
	/* Orders the core's load of pmu->module before ours; pairs with the release above. */
	smp_rmb();
	/* Pairs with the release in chainpmu_start_taking_events(). */
	return smp_load_acquire(&takes_events);
}

static int pass_on(struct perf_event *event)
{
	u32 type = event->attr.type;

	if (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE || type == PERF_TYPE_RAW)
		redirect_event(event);
	return -ENOENT;
}

static const struct attribute_group *groups[] = { &chainpmu_no_uevent_group, NULL };

/*
 * This PMU has no .module: during rmmod the core would fail everybody's opens for want
 * of a reference. No event is ever its own, and unregistering waits for pass_on(). Old
 * kernels forget the type only after that wait, so there we rely on the wait for the real
 * PMU, which comes later. A load that fails in between has no such second wait.
 */
static struct pmu raw_pmu = {
	.dev		= COMPAT_PMU_NULL_DEV,
	/* As the real PMU, so that the core locks the event's group for us. */
	.task_ctx_nr	= perf_hw_context,
	.capabilities	= COMPAT_PMU_CAP_SECOND_CORE_PMU,
	.attr_groups	= groups,
	.event_init	= pass_on,
};

int chainpmu_claim_raw_type(void (*redirect)(struct perf_event *event))
{
	int err;

	redirect_event = redirect;
	err = perf_pmu_register(&raw_pmu, "generic_to_chainpmu", PERF_TYPE_RAW);
	if (err || raw_pmu.dev == COMPAT_PMU_NULL_DEV)
		return err;

	/* An old kernel has given it a device, and tools would take that for the CPU's PMU. */
	private_remove_bus_link(&raw_pmu);
	private_remove_mux_interval_file(&raw_pmu);
	return 0;
}

void chainpmu_release_raw_type(void)
{
	perf_pmu_unregister(&raw_pmu);
}
