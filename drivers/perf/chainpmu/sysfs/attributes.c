// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>
#include <linux/cpumask.h>
#include <linux/device.h>

#include "access/access.h"
#include "interrupt/interrupt.h"
#include "intree/intree.h"
#include "kernel/workarounds.h"
#include "sysfs.h"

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
	FORMAT_ATTR(threshold_count, CHAINPMU_THRESHOLD_COUNT),
	FORMAT_ATTR(threshold_compare, CHAINPMU_THRESHOLD_COMPARE),
	FORMAT_ATTR(threshold, CHAINPMU_THRESHOLD),
	FORMAT_ATTR(core_type, CHAINPMU_CORE_TYPE),
	FORMAT_ATTR(rdpmc_pairs, CHAINPMU_RDPMC_PAIRS),
	FORMAT_ATTR(pmccntr, CHAINPMU_PMCCNTR),
	NULL
};

static const struct attribute_group format_group = {
	.name = "format",
	.attrs = format_attrs,
};

/* A number that each kind of core has. */
struct number_attribute {
	struct device_attribute attr;
	unsigned int (*of)(const struct chainpmu_hw *hw);
};

struct extremes {
	unsigned int least, most;
};

static struct extremes extremes_of(struct device_attribute *attr)
{
	const struct number_attribute *cap = container_of(attr, struct number_attribute, attr);
	const struct chainpmu_hw *kinds;
	unsigned int count = chainpmu_kinds(&kinds);
	struct extremes found = { UINT_MAX, 0 };

	while (count--) {
		found.least = min(found.least, cap->of(&kinds[count]));
		found.most = max(found.most, cap->of(&kinds[count]));
	}
	return found;
}

static ssize_t show_least(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%u\n", extremes_of(attr).least);
}

static ssize_t show_most(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%u\n", extremes_of(attr).most);
}

/* The next two are in the format of the in-tree driver, which perf reads. */
static ssize_t show_least_in_hex(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "0x%08x\n", extremes_of(attr).least);
}

/* Formulas divide by such a number, so where cores differ it is 0, for "not known". */
static ssize_t show_common_in_hex(struct device *dev, struct device_attribute *attr, char *page)
{
	struct extremes found = extremes_of(attr);

	return sysfs_emit(page, "0x%08x\n", found.least == found.most ? found.least : 0);
}

#define NUMBER_ATTR(name, show)						\
	(&((struct number_attribute[]) { {				\
		.attr = __ATTR(name, 0444, show, NULL),			\
		.of = name##_of,					\
	} })[0].attr.attr)

#define DEFINE_NUMBER(name, value) \
	static unsigned int name##_of(const struct chainpmu_hw *hw) { return (value); }

DEFINE_NUMBER(counters, hweight32(hw->counters & PMUV3_EVENT_COUNTERS))
DEFINE_NUMBER(cycle_counter, !!(hw->counters & PMUV3_CYCLE_COUNTER))
DEFINE_NUMBER(counter_width, chainpmu_hw_has_64bit_counters(hw) ? 64 : 32)
DEFINE_NUMBER(pmu_version, hw->version)
DEFINE_NUMBER(chaining, chainpmu_hw_chains(hw))
DEFINE_NUMBER(slots, hw->slots)
DEFINE_NUMBER(bus_slots, hw->bus_slots)
DEFINE_NUMBER(bus_width, hw->bus_width)
DEFINE_NUMBER(threshold_max, hw->threshold_max)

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

static ssize_t interrupt_lines_show(struct device *dev, struct device_attribute *attr, char *page)
{
	int length = chainpmu_print_lines(page, PAGE_SIZE - 1);

	return length + sysfs_emit_at(page, length, "%s\n", length ? "" : "unknown");
}
static DEVICE_ATTR_RO(interrupt_lines);

#define DEFINE_CAP(name, format, value)							\
static ssize_t name##_show(struct device *dev, struct device_attribute *attr, char *page) \
{											\
	return sysfs_emit(page, format "\n", (value));					\
}											\
static DEVICE_ATTR_RO(name)

DEFINE_CAP(ownership, "%s", chainpmu_ownership());
DEFINE_CAP(take_over, "%d", chainpmu_takes_over());
DEFINE_CAP(in_tree, "%s", chainpmu_intree_state_name());
DEFINE_CAP(interrupt, "%d", chainpmu_every_cpu_has_interrupt());
DEFINE_CAP(interrupt_source, "%s", chainpmu_interrupt_source());
DEFINE_CAP(direct_reads, "%d", 1);
/* The depth of the branch stack, as other PMUs give it. PMUv3 records no branches. */
DEFINE_CAP(branches, "%d", 0);

static struct attribute *caps_attrs[] = {
	NUMBER_ATTR(counters, show_least),
	NUMBER_ATTR(cycle_counter, show_least),
	NUMBER_ATTR(counter_width, show_least),
	NUMBER_ATTR(pmu_version, show_least),
	NUMBER_ATTR(chaining, show_most),
	NUMBER_ATTR(slots, show_common_in_hex),
	NUMBER_ATTR(bus_slots, show_common_in_hex),
	NUMBER_ATTR(bus_width, show_common_in_hex),
	NUMBER_ATTR(threshold_max, show_least_in_hex),
	&dev_attr_core_types.attr,
	&dev_attr_ownership.attr,
	&dev_attr_take_over.attr,
	&dev_attr_in_tree.attr,
	&dev_attr_interrupt.attr,
	&dev_attr_interrupt_source.attr,
	&dev_attr_interrupt_lines.attr,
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
		if (READ_ONCE(chainpmu_cpu(id)->ready))
			cpumask_set_cpu(id, ready);
	}
	length = sysfs_emit(page, "%*pbl\n", cpumask_pr_args(ready));
	free_cpumask_var(ready);
	return length;
}
static DEVICE_ATTR_RO(cpus);

/* The library chooses a driver by this file. Anybody may read it, so it must send no IPI. */
static ssize_t in_tree_counters_show(struct device *dev, struct device_attribute *attr, char *page)
{
	unsigned int id, index;
	u32 busy = 0;

	for_each_possible_cpu(id) {
		const struct chainpmu_hw *hw = chainpmu_cpu_kind(id);
		struct arm_pmu *intree = chainpmu_cpu(id)->intree;

		for (index = 0; hw && intree && index < PMUV3_MAX_COUNTERS; index++) {
			if (chainpmu_intree_event_on(intree, id, index))
				busy |= BIT(index) & hw->counters;
		}
	}
	return sysfs_emit(page, "0x%08x\n", busy);
}
static DEVICE_ATTR_RO(in_tree_counters);

static struct attribute *top_attrs[] = {
	&dev_attr_cpus.attr,
	&dev_attr_in_tree_counters.attr,
	NULL
};

/* "cpus" makes a core PMU for the perf tool, and a second one turns off its metrics. */
static umode_t top_is_visible(struct kobject *kobj, struct attribute *attr, int index)
{
	return (attr == &dev_attr_cpus.attr) == !chainpmu_any_intree ? attr->mode : 0;
}

static const struct attribute_group top_group = {
	.attrs = top_attrs,
	.is_visible = top_is_visible,
};

const struct attribute_group *chainpmu_attr_groups[] = {
	&chainpmu_no_uevent_group,
	&format_group,
	&chainpmu_events_group,
	&caps_group,
	&top_group,
	NULL
};
