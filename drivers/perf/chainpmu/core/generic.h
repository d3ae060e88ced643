/* SPDX-License-Identifier: GPL-2.0 */
/* The PMUv3 events that can stand for perf's generic hardware and cache events. */
#ifndef CHAINPMU_CORE_GENERIC_H
#define CHAINPMU_CORE_GENERIC_H

#include "hw.h"

struct chainpmu_generic_event {
	const char *name;	/* perf's, prefixed, in lower case and with underscores */
	u32 type;
	u32 config;
	u32 event;
	u32 families;		/* of the cores that have it, if PMCEID cannot tell */
};

#define CHAINPMU_NR_GENERIC_EVENTS	39

/* A generic event that has several equivalents appears once for each, best first. */
extern const struct chainpmu_generic_event chainpmu_generic_events[CHAINPMU_NR_GENERIC_EVENTS];

bool chainpmu_core_has_own_event(u32 core_type, u32 event);

/* If so, the number means here what it means on every other core that has it. */
static inline bool chainpmu_hw_has_event(const struct chainpmu_hw *hw, u32 event)
{
	return chainpmu_hw_advertises(hw, event) ||
	       chainpmu_core_has_own_event(hw->core_type, event);
}

#endif /* CHAINPMU_CORE_GENERIC_H */
