/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the overflow interrupt of a CPU whose PMU is ours, if it proves to arrive. */
#ifndef CHAINPMU_IRQ_H
#define CHAINPMU_IRQ_H

#include "cpu.h"

/*
 * Hotplug callbacks, on the CPU itself. The first time, its PMU must hold no
 * events. Returns false if the interrupt has just failed its test.
 */
bool chainpmu_irq_online(struct chainpmu_cpu *cpu);
void chainpmu_irq_offline(void);

/* Once every CPU is offline in that sense. */
void chainpmu_irqs_free(void);

/* Does every CPU seen so far sample on overflow? */
bool chainpmu_irqs_work(void);

/* How samples are taken and why, for the log. */
const char *chainpmu_irqs_summary(void);

#endif /* CHAINPMU_IRQ_H */
