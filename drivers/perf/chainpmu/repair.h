/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Puts the PMU right after code that is no perf driver has written to it. The modules that
 * open the counters to user space do so as they load, and many stop the PMU as they unload.
 */
#ifndef CHAINPMU_REPAIR_H
#define CHAINPMU_REPAIR_H

#include "cpu.h"

/* Runs on @cpu with interrupts disabled, to start a PMU whose PMCR has these bits @wrong. */
void chainpmu_repair_controls(struct chainpmu_cpu *cpu, u32 wrong);

/* From init to exit, the PMUs on which we count are checked after each other module's. */
int chainpmu_repair_init(void);
void chainpmu_repair_exit(void);

#endif /* CHAINPMU_REPAIR_H */
