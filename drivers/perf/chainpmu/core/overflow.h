/* SPDX-License-Identifier: GPL-2.0 */
/* The register sequences for overflow interrupts. Only for a PMU that nobody else drives. */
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

/* Returns the set of counters that have overflowed, and forgets it. */
u32 chainpmu_overflow_take(void);

void chainpmu_overflow_unmask(u32 triggers);
void chainpmu_overflow_mask(u32 triggers);

/* Between begin and end, on an unused PMU, each force raises the interrupt. */
void chainpmu_overflow_test_begin(void);
void chainpmu_overflow_force(void);
void chainpmu_overflow_test_end(void);

#endif /* CHAINPMU_CORE_OVERFLOW_H */
