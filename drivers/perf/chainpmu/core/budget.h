/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Bounds the share of a CPU that sampling takes, since the perf core's own
 * throttling is not offered to modules. Times are in nanoseconds.
 */
#ifndef CHAINPMU_CORE_BUDGET_H
#define CHAINPMU_CORE_BUDGET_H

#include <chainpmu_port.h>

/* As kernel.perf_event_max_sample_rate and perf_cpu_time_max_percent are by default. */
#define CHAINPMU_LEAST_GAP_NS		10000ULL
#define CHAINPMU_REST_PER_WORK		3

/* A virtual CPU that was descheduled inside an interrupt owes no long pause for it. */
#define CHAINPMU_LONGEST_REST_NS	20000000ULL

/* Overflows come unevenly, so this much of an unused allowance is kept. */
#define CHAINPMU_BURST_NS		1000000ULL

/* The time, from its start, that an interrupt of this length uses up. */
static inline u64 chainpmu_budget_charge(u64 length)
{
	u64 rest = length * CHAINPMU_REST_PER_WORK;
	u64 charge = length + (rest < CHAINPMU_LONGEST_REST_NS ? rest : CHAINPMU_LONGEST_REST_NS);

	return charge > CHAINPMU_LEAST_GAP_NS ? charge : CHAINPMU_LEAST_GAP_NS;
}

/* Accounts for an overflow interrupt. Returns until when to mask it, or 0 to go on. */
static inline u64 chainpmu_budget_spend(u64 *spent_until, u64 start, u64 length)
{
	if (*spent_until + CHAINPMU_BURST_NS < start)
		*spent_until = start - CHAINPMU_BURST_NS;
	*spent_until += chainpmu_budget_charge(length);

	/* Resting costs an interrupt too, so it also earns the next burst. */
	return *spent_until > start + length ? *spent_until + CHAINPMU_BURST_NS / 2 : 0;
}

#endif /* CHAINPMU_CORE_BUDGET_H */
