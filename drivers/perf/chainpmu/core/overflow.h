/* SPDX-License-Identifier: GPL-2.0 */
/* The register sequences for overflow interrupts. */
#ifndef CHAINPMU_CORE_OVERFLOW_H
#define CHAINPMU_CORE_OVERFLOW_H

#include "counter.h"

/* The set that holds the counter whose overflow is the slot's: of a pair, the odd one. */
static inline u32 chainpmu_slot_trigger(const struct chainpmu_slot *slot)
{
	return slot->way == CHAINPMU_CHAINED ? chainpmu_slot_carry(slot) : slot->counters;
}

/* The position from which a slot overflows after @left events, or on the way to them. */
u64 chainpmu_overflow_position(const struct chainpmu_slot *slot, s64 left);

/* Moves a programmed slot to @position, while it is disabled. */
void chainpmu_overflow_load(const struct chainpmu_slot *slot, u64 position);

/* Moves an enabled slot to @position. Returns where it had got to from @last. */
u64 chainpmu_overflow_reload(const struct chainpmu_slot *slot, u64 last, u64 position);

/* Returns the set of counters that have overflowed, and forgets it. Not on a shared PMU. */
u32 chainpmu_overflow_take(void);

/* Undoes a write to PMINTENSET. */
void chainpmu_overflow_mask(u32 triggers);

/* Whether code that is no perf driver is using the PMU. @known are the counters of perf's. */
bool chainpmu_overflow_test_would_disturb(u32 known);

/*
 * From begin to end the cycle counter, which must be unused, is armed and counts nothing.
 * The first returns the counter's filter, for the second to put back.
 */
u64 chainpmu_overflow_test_begin(void);
void chainpmu_overflow_test_end(u64 filter);

/* The set of counters whose overflow raises the interrupt. */
u32 chainpmu_overflow_armed(void);

/* Sets the overflow flags of armed counters. Returns false if a hypervisor has ignored that. */
bool chainpmu_overflow_force(u32 counters);
bool chainpmu_overflow_is_raised(u32 counters);
void chainpmu_overflow_forget(u32 counters);

#endif /* CHAINPMU_CORE_OVERFLOW_H */
