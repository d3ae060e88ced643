/* SPDX-License-Identifier: GPL-2.0 */
/*
 * On every kernel, the one sure way to be offered generic, cache and raw events before the
 * in-tree driver is to have the type PERF_TYPE_RAW, which that leaves free. If our PMU had
 * it, we could not tell our own events from raw ones. So a second PMU has it, which takes no
 * event: the core tries again when a PMU refuses one and has changed its type.
 */
#ifndef CHAINPMU_QUIRKS_RAW_TYPE_H
#define CHAINPMU_QUIRKS_RAW_TYPE_H

#include <linux/perf_event.h>

/* @redirect may change the event's attributes. Call before registering the real PMU. */
int chainpmu_claim_raw_type(void (*redirect)(struct perf_event *event));
void chainpmu_release_raw_type(void);

#endif /* CHAINPMU_QUIRKS_RAW_TYPE_H */
