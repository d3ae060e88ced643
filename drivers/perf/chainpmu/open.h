/* SPDX-License-Identifier: GPL-2.0 */
/* Opens and closes events, or says why one is refused. */
#ifndef CHAINPMU_OPEN_H
#define CHAINPMU_OPEN_H

#include <linux/perf_event.h>

#include "core/request.h"

int chainpmu_event_init(struct perf_event *event);

/* Fills in @request, or returns why we would refuse the event whatever its group. */
int chainpmu_parse_event(struct perf_event *event, struct chainpmu_request *request);

#endif /* CHAINPMU_OPEN_H */
