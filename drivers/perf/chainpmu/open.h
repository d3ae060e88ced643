/* SPDX-License-Identifier: GPL-2.0 */
/* Opens and closes events, or says why one is refused. */
#ifndef CHAINPMU_OPEN_H
#define CHAINPMU_OPEN_H

#include <linux/perf_event.h>

int chainpmu_event_init(struct perf_event *event);

#endif /* CHAINPMU_OPEN_H */
