/* SPDX-License-Identifier: GPL-2.0 */
/* Hands a sample to the perf core, in place of perf_event_overflow(), which is not exported. */
#ifndef CHAINPMU_DELIVER_H
#define CHAINPMU_DELIVER_H

#include <linux/perf_event.h>

/*
 * Each runs in a hard interrupt, and returns false if the interrupted code is at
 * a level that @event excludes, so that no sample was written.
 */
bool chainpmu_deliver_tick(struct perf_event *event, u64 weight);
bool chainpmu_deliver_overflow(struct perf_event *event, u64 weight);

#endif /* CHAINPMU_DELIVER_H */
