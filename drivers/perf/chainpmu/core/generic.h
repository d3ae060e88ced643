/* SPDX-License-Identifier: GPL-2.0 */
/* The PMUv3 events that can stand for perf's generic hardware and cache events. */
#ifndef CHAINPMU_CORE_GENERIC_H
#define CHAINPMU_CORE_GENERIC_H

#include <chainpmu_port.h>

struct chainpmu_generic_event {
	const char *name;	/* perf's, prefixed, in lower case and with underscores */
	u32 type;
	u32 config;
	u32 event;
};

#define CHAINPMU_NR_GENERIC_EVENTS	23

/* A generic event that has several equivalents appears once for each, best first. */
extern const struct chainpmu_generic_event chainpmu_generic_events[CHAINPMU_NR_GENERIC_EVENTS];

#endif /* CHAINPMU_CORE_GENERIC_H */
