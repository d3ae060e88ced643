// SPDX-License-Identifier: GPL-2.0

#include "ledger.h"

bool chainpmu_ledger_overbooks_host(const struct chainpmu_ledger *ledger)
{
	bool has_cycles = false;
	u32 index, event;

	/* A guest's pair takes only one of the host's counters. */
	if (!chainpmu_host_may_run_out(ledger->hw) || ledger->carries)
		return false;

	for (index = 0; index < PMUV3_CYCLE_INDEX; index++) {
		if (!(chainpmu_ledger_used(ledger) & 1U << index))
			continue;
		event = ledger->entries[index] ? ledger->entries[index]->request.event :
						 port_read_type(index) & PMUV3_TYPE_EVENT;
		if (event == PMUV3_CHAIN)
			return false;
		has_cycles |= event == PMUV3_CPU_CYCLES;
	}
	return has_cycles;
}

bool chainpmu_ledger_lend(struct chainpmu_ledger *ledger, bool intree_is_waiting)
{
	u32 counters = ledger->hw->counters & PMUV3_EVENT_COUNTERS;
	u32 used = chainpmu_ledger_used(ledger) & counters;

	if (!((ledger->held | ledger->lent) & counters))
		return false;

	ledger->lent = chainpmu_next_loan(counters, ledger->lent, used & ~ledger->held,
					  intree_is_waiting);
	return ledger->lent || used == counters;
}

static bool is_well_formed(const struct chainpmu_slot *slot, const struct chainpmu_hw *hw)
{
	bool is_wide = slot->index == PMUV3_CYCLE_INDEX || chainpmu_hw_has_64bit_counters(hw);

	if (slot->way == CHAINPMU_CHAINED)
		return chainpmu_hw_chains(hw) && slot->index % 2 == 0 &&
		       slot->counters == (3U << slot->index & PMUV3_EVENT_COUNTERS);
	return slot->counters == 1U << slot->index && (slot->way == CHAINPMU_NATIVE) == is_wide;
}

static bool splits(u32 set, const struct chainpmu_slot *slot)
{
	return set & slot->counters && ~set & slot->counters;
}

const char *chainpmu_ledger_fault(const struct chainpmu_ledger *ledger)
{
	u32 index, occupied = 0, carries = 0;

	for (index = 0; index < PMUV3_MAX_COUNTERS; index++) {
		const struct chainpmu_entry *entry = ledger->entries[index];

		if (!entry)
			continue;
		if (entry->slot.index != index || !is_well_formed(&entry->slot, ledger->hw))
			return "an entry's slot is not one that this PMU has at that index";
		if (index == PMUV3_CYCLE_INDEX &&
		    !chainpmu_request_fits_cycle_counter(&entry->request))
			return "the cycle counter holds another event";
		if (occupied & entry->slot.counters)
			return "two entries share a counter";
		if (splits(ledger->enabled, &entry->slot) || splits(ledger->sampling, &entry->slot))
			return "the halves of a pair are in different states";
		occupied |= entry->slot.counters;
		carries |= chainpmu_slot_carry(&entry->slot);
	}

	if (ledger->held != occupied || ledger->carries != carries)
		return "the held counters are not those of the entries";
	if (ledger->held & ~ledger->hw->counters)
		return "a held counter is not ours to use";
	if (ledger->held & ~chainpmu_ledger_used(ledger))
		return "a held counter is not reserved";
	if (port_read_used(&ledger->own_mask) & ~ledger->held)
		return "a reserved counter is not held";
	if ((ledger->enabled | ledger->sampling) & ~ledger->held)
		return "a counter that is not held is enabled or sampling";
	if (ledger->lent & ~(ledger->hw->counters & PMUV3_EVENT_COUNTERS))
		return "a lent counter is not one of our event counters";
	return NULL;
}
