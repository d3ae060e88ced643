/* SPDX-License-Identifier: GPL-2.0 */
/* Folds what a counter has counted into its event: on demand, and by timer before it can wrap. */
#ifndef CHAINPMU_FOLD_H
#define CHAINPMU_FOLD_H

#include "cpu.h"

/* Runs on the event's CPU, in any context: BPF programs read events from NMIs. */
void chainpmu_fold(struct perf_event *event);

void chainpmu_fold_timer_init(struct chainpmu_cpu *cpu);

/* Runs on @cpu, with interrupts disabled. */
void chainpmu_fold_timer_arm(struct chainpmu_cpu *cpu);

/* Runs anywhere, once @cpu has no events. */
void chainpmu_fold_timer_cancel(struct chainpmu_cpu *cpu);

#endif /* CHAINPMU_FOLD_H */
