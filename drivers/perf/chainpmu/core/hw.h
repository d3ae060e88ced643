/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU's PMU as a whole: what it has, and its global controls. */
#ifndef CHAINPMU_CORE_HW_H
#define CHAINPMU_CORE_HW_H

#include <chainpmu_port.h>

#include "pmuv3.h"

struct chainpmu_hw {
	u64 pmceid[2];
	u32 counters;	/* the set of those that may be used */
	u32 core_type;
	u32 version;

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

/* Is PMCR.E set? */
bool chainpmu_hw_is_running(void);

/* Flips these bits of PMCR. */
void chainpmu_hw_flip_controls(u32 controls);

/* Zeroes the disabled counters in this set. */
void chainpmu_hw_wipe(u32 counters);

/*
 * Lets user space read all counters, and returns the bits of PMUSERENR that this has set.
 * Revoking just those leaves alone what another module has granted.
 */
u32 chainpmu_hw_grant_user_access(void);
void chainpmu_hw_revoke_user_access(u32 granted);
bool chainpmu_hw_has_user_access(void);

/* No perf driver allows that. */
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

/* The bits of PMCR that differ from that, of those that change a count or an overflow. */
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

#endif /* CHAINPMU_CORE_HW_H */
