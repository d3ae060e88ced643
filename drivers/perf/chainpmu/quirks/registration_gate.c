// SPDX-License-Identifier: GPL-2.0

#include <linux/device.h>

#include "../compat.h"
#include "registration_gate.h"

static bool is_open;
static struct device *gated_device;
static typeof(gated_device->kobj.ktype) device_ktype;

static ssize_t pass_read(struct kobject *kobj, struct attribute *attr, char *text)
{
	/* Orders sysfs's load of the ktype before ours; pairs with close_gate(). */
	smp_rmb();
	return device_ktype->sysfs_ops->show(kobj, attr, text);
}

static ssize_t refuse_write(struct kobject *kobj, struct attribute *attr, const char *text,
			    size_t length)
{
	return -EAGAIN;
}

static const struct sysfs_ops gated_ops = {
	.show = pass_read,
	.store = refuse_write,
};

/* Our reference keeps the device from release, and the other methods are for classes. */
static const struct kobj_type gated_ktype = {
	.sysfs_ops = &gated_ops,
};

/* device_add() asks a device's own groups before it creates the files of the bus. */
static umode_t close_gate(struct kobject *kobj, struct attribute *attr, int index)
{
	if (gated_device)
		return 0;

	gated_device = get_device(kobj_to_dev(kobj));
	dev_set_uevent_suppress(gated_device, true);

	device_ktype = kobj->ktype;
	/* The "uevent" file has readers already. The cast is for kernels without the const. */
	smp_store_release(&kobj->ktype, (typeof(device_ktype))&gated_ktype);
	return 0;
}

static struct attribute no_file = { .name = "gate" };
static struct attribute *gate_attrs[] = { &no_file, NULL };

const struct attribute_group chainpmu_gate_group = {
	.attrs = gate_attrs,
	.is_visible = close_gate,
};

bool chainpmu_gate_is_open(void)
{
	/* Orders the core's load of pmu->module before ours; pairs with chainpmu_step_aside(). */
	smp_rmb();
	/* Pairs with the release in chainpmu_open_gate(). */
	return smp_load_acquire(&is_open);
}

void chainpmu_open_gate(bool for_use)
{
	/* An event that gets through must find the contexts. */
	smp_store_release(&is_open, for_use);
	if (!gated_device)
		return;

	/* So must a writer. */
	smp_store_release(&gated_device->kobj.ktype, device_ktype);
	if (for_use) {
		/* Only now: the driver core drops the uevents of a ktype that is not its own. */
		dev_set_uevent_suppress(gated_device, false);
		kobject_uevent(&gated_device->kobj, KOBJ_ADD);
	}
	put_device(gated_device);
	gated_device = NULL;
}

void chainpmu_step_aside(struct pmu *pmu)
{
	WRITE_ONCE(is_open, false);
	if (COMPAT_CORE_PMUS_SHARE_CONTEXT)
		return;

	/* Whoever gets in without a reference must find the gate closed. */
	smp_store_release(&pmu->module, NULL);
}
