/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The perf core keeps pointers to a PMU beyond its last event, with no reference on
 * its module. This keeps rmmod safe from three of them:
 *
 * - On every kernel, a software event that joins a group of ours becomes a lodger: it
 *   points to our PMU until it is closed, even after our events have been and its task
 *   has exited. We hold a reference for it, and look from time to time whether it has gone.
 * - Before Linux 6.2, a task that we have counted points to us until it exits.
 * - From Linux 6.2, unregistering frees the multiplexing timers without cancelling them.
 */
#ifndef CHAINPMU_QUIRKS_SAFE_UNLOAD_H
#define CHAINPMU_QUIRKS_SAFE_UNLOAD_H

#include <linux/perf_event.h>

void chainpmu_note_event_opened(struct perf_event *event);
void chainpmu_note_event_closed(struct perf_event *event);

/* Call before perf_pmu_unregister(). */
void chainpmu_prepare_unload(struct pmu *pmu);

#endif /* CHAINPMU_QUIRKS_SAFE_UNLOAD_H */
