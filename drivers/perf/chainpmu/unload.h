/* SPDX-License-Identifier: GPL-2.0 */
/* The perf core can keep pointers to a PMU beyond its last event. This keeps rmmod safe. */
#ifndef CHAINPMU_UNLOAD_H
#define CHAINPMU_UNLOAD_H

#include <linux/perf_event.h>

void chainpmu_note_event_opened(struct perf_event *event);
void chainpmu_note_event_closed(struct perf_event *event);

/* Call before perf_pmu_unregister(). */
void chainpmu_prepare_unload(struct pmu *pmu);

#endif /* CHAINPMU_UNLOAD_H */
