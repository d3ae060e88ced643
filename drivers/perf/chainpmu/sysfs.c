// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>
#include <linux/cpumask.h>
#include <linux/device.h>

#include "access_switch.h"
#include "cpu.h"
#include "irq.h"
#include "quirks/registration_gate.h"
#include "sysfs.h"
#include "sysfs_events.h"
#include "take_over.h"

struct format_attribute {
	struct device_attribute attr;
	const char *word;
	unsigned int shift, width;
};

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *page)
{
	const struct format_attribute *field = container_of(attr, struct format_attribute, attr);

	if (field->width == 1)
		return sysfs_emit(page, "%s:%u\n", field->word, field->shift);
	return sysfs_emit(page, "%s:%u-%u\n", field->word, field->shift,
			  field->shift + field->width - 1);
}

#define FORMAT_ATTR(name, field)					\
	(&((struct format_attribute[]) { {				\
		.attr = __ATTR(name, 0444, format_show, NULL),		\
		.word = __stringify(field##_WORD),			\
		.shift = field##_SHIFT,					\
		.width = field##_WIDTH,					\
	} })[0].attr.attr)

static struct attribute *format_attrs[] = {
	FORMAT_ATTR(event, CHAINPMU_EVENT),
	FORMAT_ATTR(long, CHAINPMU_LONG),
	FORMAT_ATTR(rdpmc, CHAINPMU_RDPMC),
	FORMAT_ATTR(core_type, CHAINPMU_CORE_TYPE),
	FORMAT_ATTR(rdpmc_pairs, CHAINPMU_RDPMC_PAIRS),
	NULL
};

static const struct attribute_group format_group = {
	.name = "format",
	.attrs = format_attrs,
};

/* A number that every core seen so far reaches. */
struct least_attribute {
	struct device_attribute attr;
	unsigned int (*of)(const struct chainpmu_hw *hw);
};

static ssize_t least_show(struct device *dev, struct device_attribute *attr, char *page)
{
	const struct least_attribute *cap = container_of(attr, struct least_attribute, attr);
	const struct chainpmu_hw *kinds;
	unsigned int count = chainpmu_kinds(&kinds);
	unsigned int least = UINT_MAX;

	while (count--)
		least = min(least, cap->of(&kinds[count]));
	return sysfs_emit(page, "%u\n", least);
}

#define LEAST_ATTR(name)						\
	(&((struct least_attribute[]) { {				\
		.attr = __ATTR(name, 0444, least_show, NULL),		\
		.of = name##_of,					\
	} })[0].attr.attr)

static unsigned int counters_of(const struct chainpmu_hw *hw)
{
	return hweight32(hw->counters & PMUV3_EVENT_COUNTERS);
}

static unsigned int cycle_counter_of(const struct chainpmu_hw *hw)
{
	return !!(hw->counters & PMUV3_CYCLE_COUNTER);
}

static unsigned int counter_width_of(const struct chainpmu_hw *hw)
{
	return chainpmu_hw_has_64bit_counters(hw) ? 64 : 32;
}

static unsigned int pmu_version_of(const struct chainpmu_hw *hw)
{
	return hw->version;
}

static ssize_t chaining_show(struct device *dev, struct device_attribute *attr, char *page)
{
	const struct chainpmu_hw *kinds;
	unsigned int count = chainpmu_kinds(&kinds);
	bool chaining = false;

	while (count--)
		chaining |= chainpmu_hw_chains(&kinds[count]);
	return sysfs_emit(page, "%d\n", chaining);
}
static DEVICE_ATTR_RO(chaining);

static ssize_t core_types_show(struct device *dev, struct device_attribute *attr, char *page)
{
	const struct chainpmu_hw *kinds;
	unsigned int i, first, count = chainpmu_kinds(&kinds);
	int length = 0;

	for (i = 0; i < count; i++) {
		/* Two kinds can be one type of core, built with different options. */
		for (first = 0; kinds[first].core_type != kinds[i].core_type; first++)
			;
		if (first == i)
			length += sysfs_emit_at(page, length, "%s0x%05x", i ? " " : "",
						kinds[i].core_type);
	}
	return length + sysfs_emit_at(page, length, "\n");
}
static DEVICE_ATTR_RO(core_types);

static ssize_t ownership_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%s\n", chainpmu_ownership());
}
static DEVICE_ATTR_RO(ownership);

static ssize_t take_over_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%d\n", chainpmu_takes_over());
}
static DEVICE_ATTR_RO(take_over);

static ssize_t in_tree_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%s\n", chainpmu_intree_state_name());
}
static DEVICE_ATTR_RO(in_tree);

static ssize_t interrupt_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%d\n", chainpmu_irqs_work());
}
static DEVICE_ATTR_RO(interrupt);

/* The depth of the branch stack, as other PMUs give it. PMUv3 records no branches. */
static ssize_t branches_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "0\n");
}
static DEVICE_ATTR_RO(branches);

static ssize_t direct_reads_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "1\n");
}
static DEVICE_ATTR_RO(direct_reads);

static struct attribute *caps_attrs[] = {
	LEAST_ATTR(counters),
	LEAST_ATTR(cycle_counter),
	LEAST_ATTR(counter_width),
	LEAST_ATTR(pmu_version),
	&dev_attr_chaining.attr,
	&dev_attr_core_types.attr,
	&dev_attr_ownership.attr,
	&dev_attr_take_over.attr,
	&dev_attr_in_tree.attr,
	&dev_attr_interrupt.attr,
	&dev_attr_branches.attr,
	&dev_attr_direct_reads.attr,
	NULL
};

/* What the kernel cannot have is absent. */
static umode_t cap_is_visible(struct kobject *kobj, struct attribute *attr, int index)
{
	if (attr == &dev_attr_direct_reads.attr && !chainpmu_access_is_possible())
		return 0;
	return attr->mode;
}

static const struct attribute_group caps_group = {
	.name = "caps",
	.attrs = caps_attrs,
	.is_visible = cap_is_visible,
};

static ssize_t cpus_show(struct device *dev, struct device_attribute *attr, char *page)
{
	cpumask_var_t ready;
	unsigned int id;
	ssize_t length;

	if (!zalloc_cpumask_var(&ready, GFP_KERNEL))
		return -ENOMEM;

	for_each_possible_cpu(id) {
		if (READ_ONCE(per_cpu(chainpmu_cpus, id).ready))
			cpumask_set_cpu(id, ready);
	}
	length = sysfs_emit(page, "%*pbl\n", cpumask_pr_args(ready));
	free_cpumask_var(ready);
	return length;
}
static DEVICE_ATTR_RO(cpus);

static struct attribute *core_pmu_attrs[] = {
	&dev_attr_cpus.attr,
	NULL
};

/* This file makes a core PMU for the perf tool, and a second one turns off its metrics. */
static umode_t core_pmu_is_visible(struct kobject *kobj, struct attribute *attr, int index)
{
	return chainpmu_is_only_core_pmu() ? attr->mode : 0;
}

static const struct attribute_group core_pmu_group = {
	.attrs = core_pmu_attrs,
	.is_visible = core_pmu_is_visible,
};

const struct attribute_group *chainpmu_attr_groups[] = {
	&chainpmu_gate_group,
	&format_group,
	&chainpmu_events_group,
	&caps_group,
	&core_pmu_group,
	NULL
};
