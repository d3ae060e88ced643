/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which event counters to leave to the in-tree driver. It cannot be made to give
 * one back, so it is offered half of them first, and all only if half are no use.
 */
#ifndef CHAINPMU_CORE_LOAN_H
#define CHAINPMU_CORE_LOAN_H

#include <chainpmu_port.h>

/* The in-tree driver fills from the bottom. */
static inline u32 chainpmu_lowest_counters(u32 counters, unsigned int count)
{
	u32 rest = counters;

	for (; rest && count; count--)
		rest &= rest - 1;
	return counters & ~rest;
}

static inline u32 chainpmu_lower_half(u32 counters)
{
	unsigned int count = 0;
	u32 rest;

	for (rest = counters; rest; rest &= rest - 1)
		count++;
	return chainpmu_lowest_counters(counters, (count + 1) / 2);
}

/* The set to lend for the next turn. It has had @lent for this one, and is using @theirs. */
static inline u32 chainpmu_next_loan(u32 counters, u32 lent, u32 theirs, bool is_waiting)
{
	u32 half = chainpmu_lower_half(counters);

	if (!is_waiting)
		return lent & theirs;
	if (theirs || (lent & half) != half)
		return half;
	/* If even all were no use, it is our turn again. */
	return lent == counters ? 0 : counters;
}

#endif /* CHAINPMU_CORE_LOAN_H */
