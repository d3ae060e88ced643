// SPDX-License-Identifier: GPL-2.0

#include <linux/device.h>

#include "workarounds.h"

static bool takes_events;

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
