// SPDX-License-Identifier: GPL-2.0

#include <linux/device.h>
#include <linux/module.h>

#include "../compat.h"
#include "raw_type.h"
#include "registration_gate.h"

static void (*redirect_event)(struct perf_event *event);

static int pass_on(struct perf_event *event)
{
	u32 type = event->attr.type;

	if (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE || type == PERF_TYPE_RAW)
		redirect_event(event);
	return -ENOENT;
}

static const struct attribute_group *gate_only[] = { &chainpmu_gate_group, NULL };

/*
 * It has no .module: during rmmod the core would fail everybody's opens for want of a
 * reference. No event is ever this PMU's, and unregistering waits for pass_on(). Old kernels
 * forget the type only after that wait, so there we rely on the real PMU's, which comes later.
 * A load that fails in between has no such second wait, like any other PMU's module there.
 */
static struct pmu raw_pmu = {
	.dev		= COMPAT_PMU_NULL_DEV,
	/* As the real PMU, so that the core locks the event's group for us. */
	.task_ctx_nr	= perf_hw_context,
	.capabilities	= COMPAT_PMU_CAP_SECOND_CORE_PMU,
	.attr_groups	= gate_only,
	.event_init	= pass_on,
};

/* Tools take a PMU of this type for the CPU's, and an old kernel has given it a device. */
static void hide(struct device *device)
{
	static const struct attribute mux_interval = { .name = "perf_event_mux_interval_ms" };

	sysfs_remove_link_from_group(&bus_get_kset(device->bus)->kobj, "devices", dev_name(device));
	/* A write would arm timers that unregistering does not cancel. */
	sysfs_remove_file(&device->kobj, &mux_interval);
}

int chainpmu_claim_raw_type(void (*redirect)(struct perf_event *event))
{
	int err;

	redirect_event = redirect;
	err = perf_pmu_register(&raw_pmu, "generic_to_chainpmu", PERF_TYPE_RAW);
	if (!err && raw_pmu.dev != COMPAT_PMU_NULL_DEV)
		hide(raw_pmu.dev);
	chainpmu_open_gate(false);
	return err;
}

void chainpmu_release_raw_type(void)
{
	perf_pmu_unregister(&raw_pmu);
}
