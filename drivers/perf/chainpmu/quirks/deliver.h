/* SPDX-License-Identifier: GPL-2.0 */
/* No kernel exports perf_event_overflow(). This hands a sample to the perf core in its place. */
#ifndef CHAINPMU_QUIRKS_DELIVER_H
#define CHAINPMU_QUIRKS_DELIVER_H

#include <linux/perf_event.h>

/*
 * Each runs in a hard interrupt, and returns false if the interrupted code is at
 * a level that @event excludes, so that no sample was written.
 */
bool chainpmu_deliver_tick(struct perf_event *event, u64 weight);
bool chainpmu_deliver_overflow(struct perf_event *event, u64 weight);

#endif /* CHAINPMU_QUIRKS_DELIVER_H */
