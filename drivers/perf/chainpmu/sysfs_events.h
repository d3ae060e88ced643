/* SPDX-License-Identifier: GPL-2.0 */
/*
 * events/. perf opens a bare name on every PMU that has it, so sharing a name
 * with the in-tree driver would double what existing commands report. Each
 * event therefore has a prefixed name, and the plain one only if we are alone.
 */
#ifndef CHAINPMU_SYSFS_EVENTS_H
#define CHAINPMU_SYSFS_EVENTS_H

#include <linux/sysfs.h>

extern const struct attribute_group chainpmu_events_group;

/* Fills events/ from the cores seen so far. Call before registering the PMU. */
void chainpmu_list_events(void);

#endif /* CHAINPMU_SYSFS_EVENTS_H */
