/* SPDX-License-Identifier: GPL-2.0 */
/*
 * In Linux 5.10, 6.1 and 6.12, perf_pmu_register() shows a PMU in sysfs and to udev,
 * and can offer it events, before it has allocated the per-CPU contexts. An event, or
 * a write to perf_event_mux_interval_ms, then follows a NULL pointer.
 *
 * That file is the core's and no lock of its writer is exported, so until
 * registration has ended, the device gets sysfs operations that refuse all writes.
 */
#ifndef CHAINPMU_QUIRKS_REGISTRATION_GATE_H
#define CHAINPMU_QUIRKS_REGISTRATION_GATE_H

#include <linux/perf_event.h>
#include <linux/sysfs.h>

/* Has no files. Among the PMU's groups, it closes the gate during perf_pmu_register(). */
extern const struct attribute_group chainpmu_gate_group;

/* Call after perf_pmu_register(), also if that failed. Only a PMU @for_use is announced. */
void chainpmu_open_gate(bool for_use);

/* Until it is, the PMU must take no event. */
bool chainpmu_gate_is_open(void);

/*
 * Call first at unloading. From Linux 6.2 the core offers generic events to the newest PMU first,
 * and fails the open if it gets no reference on the module. This lets them pass on to the in-tree
 * driver. They still fail in the instant before the call, which a module cannot prevent.
 */
void chainpmu_step_aside(struct pmu *pmu);

#endif /* CHAINPMU_QUIRKS_REGISTRATION_GATE_H */
