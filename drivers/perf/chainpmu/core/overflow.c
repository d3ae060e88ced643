// SPDX-License-Identifier: GPL-2.0

#include "overflow.h"

#define WRAP		0x100000000ULL
#define HALF_WRAP	(WRAP / 2)

u64 chainpmu_overflow_position(const struct chainpmu_slot *slot, s64 left)
{
	u64 step = left > 0 ? (u64)left : 1;

	/* A pair carries rightly more than once only from its usual start: whole wraps go first. */
	if (slot->way == CHAINPMU_CHAINED && step >= WRAP)
		return CHAINPMU_PAIR_START - (step & ~(WRAP - 1));

	/* The other half of the range is for a late interrupt, and avoids KVM's false carry. */
	if (slot->way != CHAINPMU_NATIVE && step > HALF_WRAP)
		step = HALF_WRAP;
	return -step;
}

void chainpmu_overflow_load(const struct chainpmu_slot *slot, u64 position)
{
	port_write_counter(slot->index, chainpmu_register_value(slot, position));
	if (slot->way == CHAINPMU_CHAINED)
		port_write_counter(slot->index + 1, position >> 32);
}

static u64 reload_pair(const struct chainpmu_slot *slot, u64 last, u64 position)
{
	/* A carry could fall between the two writes. */
	chainpmu_counters_disable(slot->counters, chainpmu_slot_carry(slot));
	last = chainpmu_position(slot, last, chainpmu_counter_read(slot, last));
	chainpmu_overflow_load(slot, position);
	chainpmu_counters_enable(slot->counters, chainpmu_slot_carry(slot));
	return last;
}

u64 chainpmu_overflow_reload(const struct chainpmu_slot *slot, u64 last, u64 position)
{
	u64 value;

	if (slot->way == CHAINPMU_CHAINED)
		return reload_pair(slot, last, position);

	value = port_swap_counter(slot->index, chainpmu_register_value(slot, position));
	return slot->way == CHAINPMU_WIDENED ? chainpmu_extend(last, (u32)value) : value;
}

u32 chainpmu_overflow_take(void)
{
	u64 overflowed = 0, flags;

	/* If the device tree calls the interrupt an edge, the next needs all flags clear first. */
	while ((flags = port_read_pmovsclr())) {
		overflowed |= flags;
		port_write_pmovsclr(flags);
		/* The interrupt must have fallen before its handler returns. */
		port_isb();
	}
	return (u32)overflowed;
}

void chainpmu_overflow_mask(u32 triggers)
{
	port_write_pmintenclr(triggers);
	/* The interrupt must have fallen before the CPU takes interrupts again. */
	port_isb();
}

bool chainpmu_overflow_test_would_disturb(u32 known)
{
	return (u32)port_read_pmcntenset() & ~known || chainpmu_hw_has_user_writes();
}

/* Before Linux 6.13, KVM raises the interrupt only for a counter that is enabled. */
u64 chainpmu_overflow_test_begin(void)
{
	u64 filter = port_read_type(PMUV3_CYCLE_INDEX);

	port_write_type(PMUV3_CYCLE_INDEX, PMUV3_TYPE_P | PMUV3_TYPE_U);
	chainpmu_counters_enable(PMUV3_CYCLE_COUNTER, 0);
	port_write_pmintenset(PMUV3_CYCLE_COUNTER);
	port_isb();
	return filter;
}

void chainpmu_overflow_test_end(u64 filter)
{
	chainpmu_overflow_mask(PMUV3_CYCLE_COUNTER);
	chainpmu_counters_disable(PMUV3_CYCLE_COUNTER, 0);
	chainpmu_overflow_forget(PMUV3_CYCLE_COUNTER);
	port_write_type(PMUV3_CYCLE_INDEX, filter);
}

u32 chainpmu_overflow_armed(void)
{
	if (!chainpmu_hw_is_running())
		return 0;
	return (u32)(port_read_pmcntenset() & port_read_pmintenset());
}

bool chainpmu_overflow_force(u32 counters)
{
	bool is_set;

	/* The interrupt can be an NMI, whose handler would clear the flag before we saw it. */
	chainpmu_overflow_mask(counters);
	port_write_pmovsset(counters);
	/* Otherwise the read might still find the flag clear. */
	port_isb();
	is_set = port_read_pmovsclr() & counters;
	port_write_pmintenset(counters);
	port_isb();
	return is_set;
}

bool chainpmu_overflow_is_raised(u32 counters)
{
	return counters & port_read_pmovsclr() & chainpmu_overflow_armed();
}

void chainpmu_overflow_forget(u32 counters)
{
	port_write_pmovsclr(counters);
	port_isb();
}
