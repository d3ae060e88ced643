/* SPDX-License-Identifier: GPL-2.0 */
/* Takes samples: on overflow where the CPU's interrupt is ours, and otherwise from a timer. */
#ifndef CHAINPMU_SAMPLE_H
#define CHAINPMU_SAMPLE_H

#include "cpu.h"

void chainpmu_sampler_init(struct chainpmu_cpu *cpu);

/* Runs anywhere, once @cpu has no events. */
void chainpmu_sampler_cancel(struct chainpmu_cpu *cpu);

/* Takes the period or frequency from the event's attributes. */
void chainpmu_sample_set_pace(struct perf_event *event);

/* The rest run on @cpu, with interrupts disabled. */

/* The counter has been programmed, and is still disabled. */
void chainpmu_sample_start(struct chainpmu_cpu *cpu, struct perf_event *event);

/* The counter has been disabled and folded. */
void chainpmu_sample_stop(struct chainpmu_cpu *cpu, struct perf_event *event);

/* The perf core may have changed a started event's period. */
void chainpmu_sample_adjust(struct chainpmu_cpu *cpu, struct perf_event *event);

/* Handles the overflow interrupt. Returns false if no counter has overflowed. */
bool chainpmu_sample_overflows(struct chainpmu_cpu *cpu);

/* Gives up on the overflow interrupt. */
void chainpmu_sample_change_to_timer(struct chainpmu_cpu *cpu);

#endif /* CHAINPMU_SAMPLE_H */
