/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps user space from writing to the PMU's sysfs files while it is being registered. */
#ifndef CHAINPMU_GATE_H
#define CHAINPMU_GATE_H

#include <linux/sysfs.h>

/* Has no files. Among the PMU's groups, it closes the gate during perf_pmu_register(). */
extern const struct attribute_group chainpmu_gate_group;

/* Call after perf_pmu_register(), also if that failed. */
void chainpmu_open_gate(bool registered);

#endif /* CHAINPMU_GATE_H */
