// SPDX-License-Identifier: GPL-2.0

#include "counter.h"

/* The even counter has done the filtering, so a carry counts at any exception level. */
#define CARRY_TYPE	(PMUV3_CHAIN | PMUV3_TYPE_NSH)

static __always_inline void write_pair_types(u32 even, u64 type)
{
	/* CHAIN before its event makes the count UNPREDICTABLE, so both are always written. */
	port_write_type(even, type);
	port_write_type(even + 1, CARRY_TYPE);
}

void chainpmu_pair_program(u32 even, u64 type)
{
	write_pair_types(even, type);
	port_write_counter(even, CHAINPMU_PAIR_START);
	port_write_counter(even + 1, 0);
}

u64 chainpmu_pair_read(u32 even)
{
	u32 high = (u32)port_read_counter(even + 1);
	u32 earlier_high, low;

	/* Without the barriers, the three reads may be performed in any order. */
	do {
		earlier_high = high;
		port_isb();
		low = (u32)port_read_counter(even);
		port_isb();
		high = (u32)port_read_counter(even + 1);
	} while (high != earlier_high);

	return (u64)high << 32 | low;
}

void chainpmu_counter_refilter(const struct chainpmu_slot *slot, u32 event, u64 filter)
{
	u64 type = chainpmu_counter_type(slot->index, event, filter);

	if (slot->way != CHAINPMU_CHAINED) {
		port_write_type(slot->index, type);
		return;
	}

	chainpmu_counters_disable(slot->counters, chainpmu_slot_carry(slot));
	write_pair_types(slot->index, type);
	chainpmu_counters_enable(slot->counters, chainpmu_slot_carry(slot));
}

static u64 read_carry_type(const struct chainpmu_slot *slot)
{
	return slot->way == CHAINPMU_CHAINED ? port_read_type(slot->index + 1) : CARRY_TYPE;
}

bool chainpmu_counter_restore_types(const struct chainpmu_slot *slot, u32 event, u64 filter)
{
	u64 type = port_read_type(slot->index), carry_type = read_carry_type(slot);

	if (type == chainpmu_counter_type(slot->index, event, filter) && carry_type == CARRY_TYPE)
		return false;

	/* A PMU need not keep the bits of a filter or a number that it lacks, so try them. */
	chainpmu_counter_refilter(slot, event, filter);
	port_isb();
	return port_read_type(slot->index) != type || read_carry_type(slot) != carry_type;
}
