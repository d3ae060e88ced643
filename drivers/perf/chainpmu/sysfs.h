/* SPDX-License-Identifier: GPL-2.0 */
/* Described in Documentation/ABI/sysfs-bus-event_source-devices-chainpmu. */
#ifndef CHAINPMU_SYSFS_H
#define CHAINPMU_SYSFS_H

#include <linux/sysfs.h>

extern const struct attribute_group chainpmu_events_group;
extern const struct attribute_group *chainpmu_attr_groups[];

/* Fills events/ from the cores seen so far. Call before registering the PMU. */
void chainpmu_list_events(void);

/* "owner", "shared" or "mixed". */
const char *chainpmu_ownership(void);

#endif /* CHAINPMU_SYSFS_H */
