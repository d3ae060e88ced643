/* SPDX-License-Identifier: GPL-2.0 */
/* Samples: when they are taken, and their delivery. */
#ifndef CHAINPMU_SAMPLING_H
#define CHAINPMU_SAMPLING_H

#include "state/cpu.h"

/*
 * sample.c: Takes samples: on overflow where the CPU's interrupt is ours, and otherwise from a
 * timer.
 */
void chainpmu_sampler_init(struct chainpmu_cpu *cpu);

/* Runs anywhere, once @cpu has no events. */
void chainpmu_sampler_cancel(struct chainpmu_cpu *cpu);

/* For each event that samples, as it is opened or inherited, and before it is freed. */
int chainpmu_sample_event_opened(struct perf_event *event);
void chainpmu_sample_event_closed(struct perf_event *event);

/* The rest run on @cpu, with interrupts disabled. */

/* The counter has been programmed, and is still disabled. */
void chainpmu_sample_start(struct chainpmu_cpu *cpu, struct perf_event *event);

/* The counter has been disabled and folded. */
void chainpmu_sample_stop(struct chainpmu_cpu *cpu, struct perf_event *event);

/* The perf core may have changed a started event's period. */
void chainpmu_sample_adjust(struct chainpmu_cpu *cpu, struct perf_event *event);

/* Handles the overflow interrupt. Returns false if no counter has overflowed. */
bool chainpmu_sample_overflows(struct chainpmu_cpu *cpu);

/* The overflow interrupt has been given up. */
void chainpmu_sample_change_to_timer(struct chainpmu_cpu *cpu);

/*
 * deliver.c: No kernel exports perf_event_overflow(). This hands a sample to the perf core in
 * its place, by calling the event's overflow handler.
 *
 * That misses sigtrap (from Linux 5.13) and an attached BPF program (from 6.10). Such events
 * take the one exported way to the core's own overflow, which is meant for tracepoints.
 */

#define CHAINPMU_DELIVERS_SIGTRAP	IS_ENABLED(CONFIG_EVENT_TRACING)

/* Where the interrupted task has left user mode, if it has one. Otherwise @regs. */
struct pt_regs *chainpmu_last_user_regs(struct pt_regs *regs);

/* Does each sample raise a signal, or count against a limit? Then they must come one at a time. */
bool chainpmu_sample_is_awaited(const struct perf_event *event);

/*
 * Each runs in a hard interrupt, and returns false if no sample was taken,
 * as when the interrupted code is at a level that @event excludes.
 */
bool chainpmu_deliver_tick(struct perf_event *event, u64 weight);
bool chainpmu_deliver_overflow(struct perf_event *event, u64 weight);

#endif /* CHAINPMU_SAMPLING_H */
