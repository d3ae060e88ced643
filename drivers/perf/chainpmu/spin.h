/* SPDX-License-Identifier: GPL-2.0 */
/* Waiting for a forced overflow, with preemption off. */
#ifndef CHAINPMU_SPIN_H
#define CHAINPMU_SPIN_H

#include <linux/timekeeping.h>

/*
 * Not udelay(), which hints that this CPU has nothing to do. A host may then give its time to
 * another, and thousands of such turns would add up to a soft lockup.
 */
static inline void chainpmu_spin_a_microsecond(void)
{
	u64 end = ktime_get_ns() + NSEC_PER_USEC;

	while (ktime_get_ns() < end)
		;
}

#endif /* CHAINPMU_SPIN_H */
