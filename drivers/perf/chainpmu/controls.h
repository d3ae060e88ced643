/* SPDX-License-Identifier: GPL-2.0 */
/* Gets PMCR right before counters start, whatever has written to it since. */
#ifndef CHAINPMU_CONTROLS_H
#define CHAINPMU_CONTROLS_H

#include "cpu.h"

/* Runs on @cpu with interrupts disabled, if its PMCR has these bits @wrong. */
void chainpmu_repair_controls(struct chainpmu_cpu *cpu, u32 wrong);

/* These say that code which is no perf driver has spoilt counts. They work in any context. */
void chainpmu_warn_of_reprogramming(void);
void __cold chainpmu_warn_of_reset(void);

/* Waits for them, once no event is left. */
void chainpmu_controls_exit(void);

#endif /* CHAINPMU_CONTROLS_H */
