/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The register sequences that program, start, stop and read counters.
 *
 * A position is a counter's value, extended to 64 bits. It starts anywhere,
 * and the difference of two positions is the number of events between them.
 */
#ifndef CHAINPMU_CORE_COUNTER_H
#define CHAINPMU_CORE_COUNTER_H

#include "hw.h"
#include "wrap.h"

/* How a count gets to 64 bits. */
enum chainpmu_way {
	CHAINPMU_NATIVE,	/* the counter has them */
	CHAINPMU_CHAINED,	/* the next counter counts its carries */
	CHAINPMU_WIDENED,	/* it is read at least twice per wrap */
};

struct chainpmu_slot {
	u32 counters;		/* the set of those that it occupies */
	u32 index;		/* the one that counts the event */
	enum chainpmu_way way;
};

/* The set that holds a pair's odd counter; empty for a single. */
static inline u32 chainpmu_slot_carry(const struct chainpmu_slot *slot)
{
	return slot->counters & (slot->counters - 1);
}

/*
 * KVM times a guest's carries from the value first written. From 0 it never
 * carries, and from mid-range it adds a false carry after the first true one.
 */
#define CHAINPMU_PAIR_START	1

u64 chainpmu_pair_program(u32 even, u64 type);
u64 chainpmu_pair_read(u32 even);

static __always_inline u64 chainpmu_counter_type(u32 index, u32 event, u64 filter)
{
	return index == PMUV3_CYCLE_INDEX ? filter : filter | event;
}

/* Prepares a disabled slot, and returns its position. With @wipe, no old value stays in it. */
static __always_inline u64 chainpmu_counter_program(const struct chainpmu_slot *slot, u32 event,
						    u64 filter, bool wipe)
{
	u32 index = slot->index;
	u64 type = chainpmu_counter_type(index, event, filter);

	if (slot->way == CHAINPMU_CHAINED)
		return chainpmu_pair_program(index, type);

	/*
	 * In a guest, writing either register makes the host build a new event.
	 * The type cannot be cached: the in-tree driver writes it too.
	 */
	if (port_read_type(index) != type)
		port_write_type(index, type);
	if (!wipe) {
		u64 position = port_read_counter(index);

		/* From where a sampler leaves it, a reset by others would pass for a wrap. */
		if ((s64)position >= 0)
			return position;
	}

	port_write_counter(index, 0);
	return 0;
}

/* Has the programmed, disabled cycle counter go on from @position. */
static inline void chainpmu_cycle_counter_restore(u64 position)
{
	port_write_counter(PMUV3_CYCLE_INDEX, position);
}

/* Changes where an enabled slot counts. That takes effect by the next ISB. */
void chainpmu_counter_refilter(const struct chainpmu_slot *slot, u32 event, u64 filter);

/* Returns the position now, given the last one. */
static __always_inline u64 chainpmu_counter_advance(const struct chainpmu_slot *slot, u64 position)
{
	u64 value;

	if (slot->way == CHAINPMU_CHAINED)
		return chainpmu_extend_pair(position, chainpmu_pair_read(slot->index));

	value = port_read_counter(slot->index);
	return slot->way == CHAINPMU_WIDENED ? chainpmu_extend(position, (u32)value) : value;
}

/* All of the set @counters start, or stop, at one instant. Those in @carries are odd halves. */
void chainpmu_counters_enable(u32 counters, u32 carries);
void chainpmu_counters_disable(u32 counters, u32 carries);

#endif /* CHAINPMU_CORE_COUNTER_H */
