/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU's PMU as a whole: what it has, and its global controls. */
#ifndef CHAINPMU_CORE_HW_H
#define CHAINPMU_CORE_HW_H

#include <chainpmu_port.h>

#include "pmuv3.h"

struct chainpmu_hw {
	u64 pmceid[2];
	u32 counters;	/* the set of counters that we may use */
	u32 core_type;
	u32 version;
	bool is_virtual;	/* a hypervisor backs each counter with an event of its own */

	/* From PMMIR, and 0 where that does not say. */
	u32 slots;
	u32 bus_slots;
	u32 bus_width;	/* in bytes */
	u32 threshold_max;
};

/* Describes the current CPU. Without PMUv3, returns false and touches no PMU register. */
bool chainpmu_hw_probe(struct chainpmu_hw *hw);
bool chainpmu_hw_equal(const struct chainpmu_hw *a, const struct chainpmu_hw *b);

/* Leaves a PMU that nobody else drives running, with every counter and interrupt disabled. */
void chainpmu_hw_reset(const struct chainpmu_hw *hw);

/* Unless somebody has a counter enabled, stops the PMU and gives the cycle counter this filter. */
void chainpmu_hw_leave(u64 cycle_filter);

/* Is PMCR.E set? */
static inline bool chainpmu_hw_is_running(void)
{
	return port_read_pmcr() & PMUV3_PMCR_E;
}

/* Flips these bits of PMCR. */
static inline void chainpmu_hw_flip_controls(u32 controls)
{
	port_write_pmcr(port_read_pmcr() ^ controls);
}

/* Zeroes the disabled counters in this set. */
void chainpmu_hw_wipe(u32 counters);

/*
 * Lets user space read all counters, and returns the bits of PMUSERENR that this has set.
 * Revoking just those leaves alone what another module has granted.
 */
u32 chainpmu_hw_grant_user_access(void);
void chainpmu_hw_revoke_user_access(u32 granted);
bool chainpmu_hw_has_user_access(void);

/* May user space write to the PMU? No perf driver allows that. */
static inline bool chainpmu_hw_has_user_writes(void)
{
	return port_read_pmuserenr() & PMUV3_USER_WRITES;
}

static inline bool chainpmu_hw_advertises(const struct chainpmu_hw *hw, u32 event)
{
	u32 number = event & ~PMUV3_EXTENDED_EVENTS;
	u32 half = event & PMUV3_EXTENDED_EVENTS ? 32 : 0;

	return number < 64 && (hw->pmceid[number / 32] >> (half + number % 32)) & 1;
}

static inline bool chainpmu_hw_has_64bit_counters(const struct chainpmu_hw *hw)
{
	return hw->version >= PMUV3_VERSION_V3P5;
}

/* PMCR as any perf driver has it while it counts. */
static inline u32 chainpmu_hw_controls(const struct chainpmu_hw *hw)
{
	return PMUV3_PMCR_E | PMUV3_PMCR_LC |
	       (chainpmu_hw_has_64bit_counters(hw) ? PMUV3_PMCR_LP : 0);
}

/* The bits of PMCR that change a count or an overflow, and are not as they should be. */
static inline u32 chainpmu_hw_wrong_controls(const struct chainpmu_hw *hw)
{
	u32 due = chainpmu_hw_controls(hw);

	return ((u32)port_read_pmcr() ^ due) & (due | PMUV3_PMCR_D);
}

/* With 64-bit counters Linux sets PMCR.LP, which suppresses CHAIN. */
static inline bool chainpmu_hw_chains(const struct chainpmu_hw *hw)
{
	return !chainpmu_hw_has_64bit_counters(hw) && chainpmu_hw_advertises(hw, PMUV3_CHAIN);
}

/* generic.c: The PMUv3 events that can stand for perf's generic hardware and cache events. */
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

/* If the core has an event, its number means the same on every other core that has it. */
static inline bool chainpmu_hw_has_event(const struct chainpmu_hw *hw, u32 event)
{
	return chainpmu_hw_advertises(hw, event) ||
	       chainpmu_core_has_own_event(hw->core_type, event);
}

#endif /* CHAINPMU_CORE_HW_H */
