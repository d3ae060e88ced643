/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is on one CPU's counters. Nothing outside this file writes to a ledger.
 *
 * A counter of ours goes round these states:
 *
 *   free --take--> held --enable--> enabled --disable--> held --release--> free
 *
 * It is programmed while it is held and not enabled. While it is not free, it is
 * reserved in the in-tree driver's mask of used counters, which keeps that driver
 * off it. chainpmu_ledger_fault() has the rules that hold between any two calls.
 */
#ifndef CHAINPMU_CORE_LEDGER_H
#define CHAINPMU_CORE_LEDGER_H

#include "alloc.h"

/* One event. Its slot has no counters unless the entry is in a ledger. */
struct chainpmu_entry {
	struct chainpmu_request request;
	struct chainpmu_slot slot;
};

struct chainpmu_ledger {
	const struct chainpmu_hw *hw;
	unsigned long *used_mask;	/* the in-tree driver's, or else @own_mask */
	unsigned long own_mask;

	/* Sets of counters. */
	u32 held;
	u32 enabled;
	u32 carries;			/* the odd halves of pairs */
	u32 sampling;			/* those whose events are taking samples */
	u32 lent;			/* offered to the in-tree driver */

	struct chainpmu_entry *entries[PMUV3_MAX_COUNTERS];	/* by the slot's index */
};

/* @ledger is all zeros. @used_mask is NULL if no other driver has this CPU. */
static inline void chainpmu_ledger_init(struct chainpmu_ledger *ledger,
					const struct chainpmu_hw *hw, unsigned long *used_mask)
{
	ledger->hw = hw;
	ledger->used_mask = used_mask ? used_mask : &ledger->own_mask;
}

/* The counters that either driver has. */
static inline u32 chainpmu_ledger_used(const struct chainpmu_ledger *ledger)
{
	return port_read_used(ledger->used_mask);
}

static inline u32 chainpmu_ledger_free(const struct chainpmu_ledger *ledger)
{
	return ledger->hw->counters & ~chainpmu_ledger_used(ledger);
}

/* The enabled counters that must be read before they wrap. */
static inline u32 chainpmu_ledger_widened(const struct chainpmu_ledger *ledger)
{
	if (chainpmu_hw_has_64bit_counters(ledger->hw))
		return 0;
	return ledger->enabled & PMUV3_EVENT_COUNTERS & ~(ledger->carries | ledger->carries >> 1);
}

/* The counters whose overflow means a sample. Of a pair, that is the odd one. */
static inline u32 chainpmu_ledger_triggers(const struct chainpmu_ledger *ledger)
{
	return ledger->sampling & ~(ledger->carries >> 1);
}

/* Gives @entry a slot from the free counters in the set @offered, or returns false. */
static __always_inline bool chainpmu_ledger_take(struct chainpmu_ledger *ledger,
						 struct chainpmu_entry *entry, u32 offered)
{
	struct chainpmu_slot slot;

	if (!chainpmu_place(ledger->hw, chainpmu_ledger_free(ledger) & offered, &entry->request,
			    &slot))
		return false;

	port_reserve(ledger->used_mask, slot.counters);
	ledger->held |= slot.counters;
	if (slot.way == CHAINPMU_CHAINED)
		ledger->carries |= chainpmu_slot_carry(&slot);
	ledger->entries[slot.index] = entry;
	entry->slot = slot;
	return true;
}

/* Enables every held counter. Those that were not enabled start at one instant. */
static __always_inline void chainpmu_ledger_enable(struct chainpmu_ledger *ledger)
{
	chainpmu_counters_enable(ledger->held & ~ledger->enabled, ledger->carries);
	ledger->enabled = ledger->held;
}

/* Stops these slots at one instant. */
static __always_inline void chainpmu_ledger_disable(struct chainpmu_ledger *ledger, u32 counters)
{
	counters &= ledger->enabled;
	if (!counters)
		return;

	chainpmu_counters_disable(counters, ledger->carries);
	ledger->enabled &= ~counters;
}

/*
 * The slot must be disabled, and not sampling. Its overflow flag may be left set: the
 * in-tree driver then takes one interrupt when it next uses the counter, but no sample.
 */
static __always_inline void chainpmu_ledger_release(struct chainpmu_ledger *ledger,
						    struct chainpmu_entry *entry)
{
	u32 counters = entry->slot.counters;

	ledger->entries[entry->slot.index] = NULL;
	ledger->held &= ~counters;
	ledger->carries &= ~counters;
	port_release(ledger->used_mask, counters);
	entry->slot.counters = 0;
}

static inline void chainpmu_ledger_set_sampling(struct chainpmu_ledger *ledger,
						const struct chainpmu_entry *entry, bool samples)
{
	ledger->sampling &= ~entry->slot.counters;
	ledger->sampling |= samples ? entry->slot.counters : 0;
}

/* Removes an entry's slot from the set @counters, and returns the entry; at the end, NULL. */
static inline struct chainpmu_entry *chainpmu_ledger_next(const struct chainpmu_ledger *ledger,
							  u32 *counters)
{
	struct chainpmu_entry *entry;
	u32 index;

	if (!*counters)
		return NULL;

	index = port_highest_bit(*counters);
	entry = ledger->entries[index - (ledger->carries >> index & 1)];
	*counters &= ~entry->slot.counters;
	return entry;
}

/* Call when no counter is free. Might this guest now need more counters than its host has? */
bool chainpmu_ledger_overbooks_host(const struct chainpmu_ledger *ledger);

/* Chooses the counters to lend until the next call. Returns whether that call is needed. */
bool chainpmu_ledger_lend(struct chainpmu_ledger *ledger, bool intree_is_waiting);

static inline void chainpmu_ledger_end_loan(struct chainpmu_ledger *ledger)
{
	ledger->lent = 0;
}

/* Returns the first rule that the ledger breaks, or NULL. */
const char *chainpmu_ledger_fault(const struct chainpmu_ledger *ledger);

#endif /* CHAINPMU_CORE_LEDGER_H */
