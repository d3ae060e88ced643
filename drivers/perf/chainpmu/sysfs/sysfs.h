/* SPDX-License-Identifier: GPL-2.0 */
/* What user space can read of the driver. */
#ifndef CHAINPMU_SYSFS_H
#define CHAINPMU_SYSFS_H

#include <linux/sysfs.h>

/* attributes.c: Described in Documentation/ABI/sysfs-bus-event_source-devices-chainpmu. */
extern const struct attribute_group *chainpmu_attr_groups[];

/*
 * events.c: The perf tool opens a bare name on every PMU that has it, so a name shared with the
 * in-tree driver would double what existing commands report. Each event therefore has a prefixed
 * name, and the plain one only if we are alone.
 */
extern const struct attribute_group chainpmu_events_group;

/* Fills events/ from the cores seen so far. Call before registering the PMU. */
void chainpmu_list_events(void);

/* debugfs.c: <debugfs>/chainpmu, for people and tests. Not an ABI. */
void chainpmu_debugfs_init(void);
void chainpmu_debugfs_exit(void);

#endif /* CHAINPMU_SYSFS_H */
