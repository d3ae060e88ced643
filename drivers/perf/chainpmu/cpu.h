/* SPDX-License-Identifier: GPL-2.0 */
/* Each CPU's state: what PMU it has, who drives it, and what is on its counters. */
#ifndef CHAINPMU_CPU_H
#define CHAINPMU_CPU_H

#include <linux/hrtimer.h>
#include <linux/percpu.h>
#include <linux/xarray.h>

#include "core/counter.h"

struct arm_pmu;
struct perf_event;

struct chainpmu_sampler {
	bool by_overflow;	/* the CPU's interrupt is ours, and works */
	bool resting;		/* the interrupt is masked until the timer expires */
	u32 triggers;		/* the set of counters whose overflow means a sample */
	u64 entry_ns;		/* what an interrupt costs outside its handler */
	u64 spent_until;	/* see core/budget.h */
	u64 timer_due;
	struct hrtimer timer;

	unsigned long interrupts;
	unsigned long rests;
};

/* See recall.h. */
struct chainpmu_recall {
	u32 known;			/* the set of counters that @counters describes */
	u32 wiped;			/* of those, the ones that have counted one event only */
	u32 trusted;			/* of @known, once checked, and until pmu_enable() */
	bool controls_are_right;	/* likewise, PMCR has been checked */
	bool exposed;			/* with @trusted: user space may read the counters */
	bool has_released;		/* since pmu_enable() */
	bool has_rival;
	int opens;			/* as chainpmu_opens was when @known began */
	unsigned long interrupts;	/* how many the CPU had taken when our last event left */

	struct chainpmu_counter_memory {
		u64 event_id;
		u64 position;
		u32 taken_before;	/* the counters that were not free when it got this one */
		int siblings;
		enum chainpmu_way way;
	} counters[PMUV3_MAX_COUNTERS];
};

/* While the CPU is ready, only it writes this, with interrupts disabled. So there is no lock. */
struct chainpmu_cpu {
	const struct chainpmu_hw *hw;	/* set once; NULL until seen with a usable PMU */
	struct arm_pmu *intree;		/* NULL if the PMU is all ours */
	unsigned long *intree_used;	/* its used_mask, likewise */
	bool ready;			/* has @hw, and is online */
	bool batching;			/* between pmu_disable() and pmu_enable() */
	bool timer_armed;
	bool user_access;		/* we have granted it */
	bool slots_changed;		/* since pmu_enable(); kept only before Linux 5.17 */
	u32 granted;			/* the bits of PMUSERENR that we have set ourselves */

	/* Sets of counters. Each of the first three is within the one before. */
	u32 held;			/* occupied by our events */
	u32 started;			/* programmed, and meant to be counting */
	u32 enabled;			/* enabled in the hardware */
	u32 carries;			/* of @started, the odd halves of pairs */
	u32 widened;			/* of @started, those that need the timer */
	u32 sampling;			/* of @started, those that take samples */
	u32 stale;			/* may hold an old count; kept only if we own the PMU */
	u32 suspended;			/* were started when the CPU powered down */
	u32 lent;			/* left to the in-tree driver for now: see lend.h */

	struct perf_event *events[PMUV3_MAX_COUNTERS];	/* by the slot's index */
	const void *displaced;		/* the event that made way for pmccntr; may be gone */
	struct hrtimer timer;
	unsigned long timer_expiries;
	struct chainpmu_sampler sampler;
	struct chainpmu_recall recall;
};

DECLARE_PER_CPU(struct chainpmu_cpu, chainpmu_cpus);

int chainpmu_cpus_init(void);
void chainpmu_cpus_exit(void);

/* Learns what the current CPU has, unless that is known. Called with hotplug locked out. */
int chainpmu_cpu_identify(void);

/* One of the in-tree driver's PMUs, or NULL if it has no CPU at all. */
struct arm_pmu *chainpmu_any_intree(void);

/* If so, perf's generic events are left to us. */
static inline bool chainpmu_is_only_core_pmu(void)
{
	return !chainpmu_any_intree();
}

/* Has a CPU been seen that the in-tree driver lacks? */
bool chainpmu_owns_some_cpu(void);

/* "owner", "shared" or "mixed". */
const char *chainpmu_ownership(void);

/* How many events have been opened. */
extern atomic_t chainpmu_opens;

/* The other modules whose init has yet to end. */
extern struct xarray chainpmu_loading_modules;

/* The counters that a direct reader may be shown. The set only shrinks. */
extern u32 chainpmu_viewable;

/* The distinct PMUs seen so far. The array only grows, and entries never change. */
unsigned int chainpmu_kinds(const struct chainpmu_hw **kinds);
const struct chainpmu_hw *chainpmu_cpu_kind(unsigned int id);

#endif /* CHAINPMU_CPU_H */
