/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The register sequences that program, start, stop and read counters.
 *
 * A slot is the counter, or the chained pair, that one event occupies. A position
 * is a slot's value, extended to 64 bits. It starts anywhere, and the difference
 * of two positions is the number of events between them.
 */
#ifndef CHAINPMU_CORE_COUNTER_H
#define CHAINPMU_CORE_COUNTER_H

#include "hw.h"

/*
 * The time between two reads of a widened counter. Some events count
 * many times a cycle: half the range in this time is 26 a cycle at 4 GHz.
 */
#define CHAINPMU_FOLD_INTERVAL_MS	20

/* After this time unread, the counter may have wrapped unseen: 8 events a cycle at 3 GHz do it. */
#define CHAINPMU_LONGEST_FOLD_GAP_MS	170

/*
 * Exact if fewer than 2^32 events have passed since @position. A signed difference would fail
 * above half the range, and the overflow flags are no evidence: the in-tree driver clears them.
 */
static inline u64 chainpmu_extend(u64 position, u32 low)
{
	return position + (u32)(low - (u32)position);
}

static inline bool chainpmu_is_behind(u64 position, u64 other)
{
	return (s64)(position - other) < 0;
}

/* How a count gets to 64 bits. */
enum chainpmu_way {
	CHAINPMU_NATIVE,	/* the counter has them */
	CHAINPMU_CHAINED,	/* the next counter counts its carries */
	CHAINPMU_WIDENED,	/* the counter is read at least twice per wrap */
};

struct chainpmu_slot {
	u32 counters;		/* the set of counters that the slot occupies */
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

void chainpmu_pair_program(u32 even, u64 type);
u64 chainpmu_pair_read(u32 even);

static __always_inline u64 chainpmu_counter_type(u32 index, u32 event, u64 filter)
{
	return index == PMUV3_CYCLE_INDEX ? filter : filter | event;
}

/* What the counter, or a pair's even counter, holds at @position. */
static __always_inline u64 chainpmu_register_value(const struct chainpmu_slot *slot, u64 position)
{
	return slot->way == CHAINPMU_NATIVE ? position : (u32)position;
}

/*
 * Prepares a disabled slot, and returns its position. A single goes on from the event's own
 * last @position, so that user space never finds in it what it has counted for others.
 */
static __always_inline u64 chainpmu_counter_program(const struct chainpmu_slot *slot, u32 event,
						    u64 filter, u64 position)
{
	u32 index = slot->index;
	u64 type = chainpmu_counter_type(index, event, filter);
	u64 value = chainpmu_register_value(slot, position);

	if (slot->way == CHAINPMU_CHAINED) {
		chainpmu_pair_program(index, type);
		return CHAINPMU_PAIR_START;
	}

	/*
	 * In a guest, writing either register makes the host build a new event, so
	 * compare first. Only the register can tell: the in-tree driver writes it too.
	 */
	if (port_read_type(index) != type)
		port_write_type(index, type);
	if (port_read_counter(index) != value)
		port_write_counter(index, value);
	return position;
}

/* Changes where an enabled slot counts. That takes effect by the next ISB. */
void chainpmu_counter_refilter(const struct chainpmu_slot *slot, u32 event, u64 filter);

/* Writes an enabled slot's types again if they look wrong. Returns whether they were. */
bool chainpmu_counter_restore_types(const struct chainpmu_slot *slot, u32 event, u64 filter);

/*
 * Returns the position that the registers show, taking the upper half of a widened one from
 * @last. That is behind @last if the slot has wrapped, awaits a carry, or has been reset.
 */
static __always_inline u64 chainpmu_counter_read(const struct chainpmu_slot *slot, u64 last)
{
	u64 value;

	if (slot->way == CHAINPMU_CHAINED)
		return chainpmu_pair_read(slot->index);

	value = port_read_counter(slot->index);
	return slot->way == CHAINPMU_WIDENED ? last >> 32 << 32 | (u32)value : value;
}

/* The position, from what chainpmu_counter_read() has @shown, if there has been no reset. */
static __always_inline u64 chainpmu_position(const struct chainpmu_slot *slot, u64 last, u64 shown)
{
	if (slot->way != CHAINPMU_NATIVE && chainpmu_is_behind(shown, last))
		return chainpmu_extend(last, (u32)shown);
	return shown;
}

/* All of the set @counters start, or stop, at one instant. Those in @carries are odd halves. */
static __always_inline void chainpmu_counters_enable(u32 counters, u32 carries)
{
	/* Types and values must be in effect before anything counts. */
	port_isb();

	if (counters & carries) {
		port_write_pmcntenset(counters & carries);
		/* Early editions of the architecture want the odd counter running first. */
		port_isb();
	}
	port_write_pmcntenset(counters & ~carries);
}

static __always_inline void chainpmu_counters_disable(u32 counters, u32 carries)
{
	port_write_pmcntenclr(counters & ~carries);

	if (counters & carries) {
		/* The odd counter stops last, which also lets a carry in flight arrive. */
		port_isb();
		port_write_pmcntenclr(counters & carries);
	}

	/* The counters must have stopped before they are read or programmed again. */
	port_isb();
}

#endif /* CHAINPMU_CORE_COUNTER_H */
