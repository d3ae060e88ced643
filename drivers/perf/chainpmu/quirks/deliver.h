/* SPDX-License-Identifier: GPL-2.0 */
/*
 * No kernel exports perf_event_overflow(). This hands a sample to the perf core in its place,
 * by calling the event's overflow handler.
 *
 * That misses sigtrap (from Linux 5.13) and an attached BPF program (from 6.10). Such events
 * take the one exported way to the core's own overflow, which is meant for tracepoints.
 */
#ifndef CHAINPMU_QUIRKS_DELIVER_H
#define CHAINPMU_QUIRKS_DELIVER_H

#include <linux/perf_event.h>

#define CHAINPMU_DELIVERS_SIGTRAP	IS_ENABLED(CONFIG_EVENT_TRACING)

/*
 * Each runs in a hard interrupt, and returns false if no sample was taken,
 * as when the interrupted code is at a level that @event excludes.
 */
bool chainpmu_deliver_tick(struct perf_event *event, u64 weight);
bool chainpmu_deliver_overflow(struct perf_event *event, u64 weight);

#endif /* CHAINPMU_QUIRKS_DELIVER_H */
