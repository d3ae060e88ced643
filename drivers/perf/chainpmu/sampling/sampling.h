/* SPDX-License-Identifier: GPL-2.0 */
/* Samples: their interrupt, their timer and their delivery. */
#ifndef CHAINPMU_SAMPLING_H
#define CHAINPMU_SAMPLING_H

#include "state/cpu.h"

/*
 * node.c: Claims the device tree's PMU nodes that no driver has, and notes whose interrupts they
 * name.
 */
int chainpmu_nodes_init(void);
void chainpmu_nodes_exit(void);

/* The overflow interrupt of a CPU, or 0. */
int chainpmu_node_irq(unsigned int id);

/* irq.c: Takes the overflow interrupt of a CPU whose PMU is ours, if it proves to arrive. */
int chainpmu_irqs_init(void);

/*
 * Hotplug callbacks, on the CPU itself. The first time, its PMU must hold no
 * events. Returns false if the interrupt has just failed its test.
 */
bool chainpmu_irq_online(struct chainpmu_cpu *cpu);
void chainpmu_irq_offline(void);

/* Call once chainpmu_irq_offline() has run on every CPU. */
void chainpmu_irqs_exit(void);

/* Does every CPU seen so far sample on overflow? */
bool chainpmu_irqs_work(void);

/* How samples are taken and why, for the log. */
const char *chainpmu_irqs_summary(void);

/*
 * sample.c: Takes samples: on overflow where the CPU's interrupt is ours, and otherwise from a
 * timer.
 */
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

/*
 * deliver.c: No kernel exports perf_event_overflow(). This hands a sample to the perf core in
 * its place, by calling the event's overflow handler.
 *
 * That misses sigtrap (from Linux 5.13) and an attached BPF program (from 6.10). Such events
 * take the one exported way to the core's own overflow, which is meant for tracepoints.
 */

#define CHAINPMU_DELIVERS_SIGTRAP	IS_ENABLED(CONFIG_EVENT_TRACING)

/*
 * Each runs in a hard interrupt, and returns false if no sample was taken,
 * as when the interrupted code is at a level that @event excludes.
 */
bool chainpmu_deliver_tick(struct perf_event *event, u64 weight);
bool chainpmu_deliver_overflow(struct perf_event *event, u64 weight);

#endif /* CHAINPMU_SAMPLING_H */
