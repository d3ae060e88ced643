/* SPDX-License-Identifier: GPL-2.0 */
/* Described in Documentation/ABI/sysfs-bus-event_source-devices-chainpmu. */
#ifndef CHAINPMU_SYSFS_H
#define CHAINPMU_SYSFS_H

#include <linux/sysfs.h>

extern const struct attribute_group *chainpmu_attr_groups[];

#endif /* CHAINPMU_SYSFS_H */
