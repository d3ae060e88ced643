/* SPDX-License-Identifier: GPL-2.0 */
/* Puts events on counters and takes them off. All but event_idx has interrupts disabled. */
#ifndef CHAINPMU_SCHEDULE_H
#define CHAINPMU_SCHEDULE_H

#include <linux/perf_event.h>

#include "cpu.h"

/* The callbacks of struct pmu. */
void chainpmu_pmu_disable(struct pmu *pmu);
void chainpmu_pmu_enable(struct pmu *pmu);
int chainpmu_add(struct perf_event *event, int flags);
void chainpmu_del(struct perf_event *event, int flags);
void chainpmu_start(struct perf_event *event, int flags);
void chainpmu_stop(struct perf_event *event, int flags);
int chainpmu_event_idx(struct perf_event *event);

/* Around anything that may lose the contents of the current CPU's PMU. */
void chainpmu_suspend(struct chainpmu_cpu *cpu);
void chainpmu_resume(struct chainpmu_cpu *cpu);

#endif /* CHAINPMU_SCHEDULE_H */
