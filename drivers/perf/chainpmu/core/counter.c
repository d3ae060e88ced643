// SPDX-License-Identifier: GPL-2.0

#include "counter.h"

static __always_inline void write_pair_types(u32 even, u64 type)
{
	/* CHAIN before its event makes the count UNPREDICTABLE, so both are always written. */
	port_write_type(even, type);
	/* The even counter has done the filtering: a carry counts at any exception level. */
	port_write_type(even + 1, PMUV3_CHAIN | PMUV3_TYPE_NSH);
}

u64 chainpmu_pair_program(u32 even, u64 type)
{
	write_pair_types(even, type);
	port_write_counter(even, CHAINPMU_PAIR_START);
	port_write_counter(even + 1, 0);
	return CHAINPMU_PAIR_START;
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

void chainpmu_counters_enable(u32 counters, u32 carries)
{
	/* Types and values must be in effect before anything counts. */
	port_isb();

	if (counters & carries) {
		port_write_pmcntenset(counters & carries);
		/* Early editions of the architecture want the odd counter running first... */
		port_isb();
	}
	port_write_pmcntenset(counters & ~carries);
}

void chainpmu_counters_disable(u32 counters, u32 carries)
{
	port_write_pmcntenclr(counters & ~carries);

	if (counters & carries) {
		/* ...and stopping last, which also lets a carry in flight arrive. */
		port_isb();
		port_write_pmcntenclr(counters & carries);
	}

	/* The counters must have stopped before they are read or programmed again. */
	port_isb();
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
