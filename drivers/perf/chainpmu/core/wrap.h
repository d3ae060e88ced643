/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Extends what a counter shows to a position that never goes backwards.
 *
 * Only unsigned differences are used. A signed one fails above half the range,
 * and the overflow flags are no evidence: the in-tree driver clears them all.
 */
#ifndef CHAINPMU_CORE_WRAP_H
#define CHAINPMU_CORE_WRAP_H

#include <chainpmu_port.h>

/*
 * The longest time between two reads of a widened counter. Some events count
 * many times a cycle: half the range in this time is 26 a cycle at 4 GHz.
 */
#define CHAINPMU_FOLD_INTERVAL_MS	20

/* Exact if fewer than 2^32 events have passed since @position. */
static inline u64 chainpmu_extend(u64 position, u32 low)
{
	return position + (u32)(low - (u32)position);
}

static inline u64 chainpmu_extend_pair(u64 position, u64 pair)
{
	/* Behind the last position, a carry is still on its way: trust the low half alone. */
	if ((s64)(pair - position) < 0)
		return chainpmu_extend(position, (u32)pair);
	return pair;
}

#endif /* CHAINPMU_CORE_WRAP_H */
