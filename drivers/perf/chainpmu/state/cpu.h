/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Each CPU's state, and the machine's kinds of PMU. A kind is one distinct
 * struct chainpmu_hw: big.LITTLE has two.
 */
#ifndef CHAINPMU_STATE_CPU_H
#define CHAINPMU_STATE_CPU_H

#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/percpu.h>

#include "event.h"

struct arm_pmu;

/* Written only in access/. */
struct chainpmu_access {
	bool may_be_open;	/* PMUSERENR may let user space read the counters */
	bool reader_has_run;	/* the running task has had an rdpmc event in this time slice */
	u32 last_held;		/* the ledger's, at pmu_enable(); only before Linux 5.17 */
	u32 granted;		/* the bits of PMUSERENR that we have set ourselves */
	struct irq_work recheck;
};

/* Where a CPU's overflow interrupt comes from. */
enum chainpmu_interrupt {
	CHAINPMU_INTERRUPT_UNSEEN,	/* the CPU has not been online yet */
	CHAINPMU_INTERRUPT_UNTESTED,	/* the in-tree driver's, for which no counter was free */
	CHAINPMU_INTERRUPT_NONE,
	CHAINPMU_INTERRUPT_NAMED,	/* by firmware, and it arrives */
	CHAINPMU_INTERRUPT_FOUND,	/* by us, and it arrives */
};

/* Written only in sampling/, and by interrupt/line.c as it takes or loses the interrupt. */
struct chainpmu_sampler {
	bool by_overflow;	/* the PMU is all ours, and its interrupt arrives */
	bool throttled;		/* that interrupt is masked until the timer expires */
	u64 entry_ns;		/* what an interrupt costs outside its handler */
	u64 spent_until;	/* see chainpmu_budget_spend() */
	u64 timer_due;
	struct hrtimer timer;

	unsigned long interrupts;
	unsigned long throttles;
};

/* While the CPU is ready, only it writes this, with interrupts disabled. So there is no lock. */
struct chainpmu_cpu {
	struct chainpmu_ledger ledger;
	const struct chainpmu_hw *hw;	/* set once; NULL until seen with a usable PMU */
	struct arm_pmu *intree;		/* NULL if the PMU is all ours */
	enum chainpmu_interrupt interrupt;
	unsigned int line;		/* the GIC's ID for that, if the search has found it */
	bool ready;			/* has @hw, and is online */
	bool lets_intree_sample;	/* which it would refuse without us */
	bool timer_armed;
	bool was_reset;			/* by another module; until repair.c has seen that */
	u64 cycle_filter_at_load;
	const void *displaced;		/* the event that made way for pmccntr; may be gone */
	struct hrtimer timer;
	unsigned long timer_expiries;
	struct chainpmu_access access;
	struct chainpmu_sampler sampler;
};

/* Not static per-CPU data, of which all modules together have only 8 KiB. */
extern struct chainpmu_cpu __percpu *chainpmu_cpus;

static inline struct chainpmu_cpu *chainpmu_this_cpu(void)
{
	return this_cpu_ptr(chainpmu_cpus);
}

static inline struct chainpmu_cpu *chainpmu_cpu(unsigned int id)
{
	return per_cpu_ptr(chainpmu_cpus, id);
}

static inline bool chainpmu_has_interrupt(const struct chainpmu_cpu *cpu)
{
	return READ_ONCE(cpu->interrupt) >= CHAINPMU_INTERRUPT_NAMED;
}

/* Has the CPU's timer expire in CHAINPMU_FOLD_INTERVAL_MS. Runs on @cpu, with interrupts off. */
void chainpmu_timer_arm(struct chainpmu_cpu *cpu);

/* For a loop over the events on the held @counters, which it removes from that set. */
static inline struct perf_event *chainpmu_next_event(struct chainpmu_cpu *cpu, u32 *counters)
{
	return chainpmu_event_of(chainpmu_ledger_next(&cpu->ledger, counters));
}

/* On in kernels with lockdep. Root can change it in debugfs, as the stress tests do. */
extern bool chainpmu_checks_ledger;
void __cold __chainpmu_check_ledger(const struct chainpmu_cpu *cpu);

static inline void chainpmu_check_ledger(const struct chainpmu_cpu *cpu)
{
	if (unlikely(READ_ONCE(chainpmu_checks_ledger)))
		__chainpmu_check_ledger(cpu);
}

/* One of the in-tree driver's PMUs. If there is none, perf's generic events are left to us. */
extern struct arm_pmu *chainpmu_any_intree;

/* The counters that a direct reader may be shown on any CPU. The set only shrinks. */
extern u32 chainpmu_viewable;

/* Open "long" cycles events. Other members of their groups must leave them the cycle counter. */
extern atomic_t chainpmu_long_cycles_events;

int chainpmu_cpus_init(void);
void chainpmu_cpus_exit(void);

/* Gives the current CPU its kind, once. Hotplug must be locked out. */
void chainpmu_cpu_set_kind(const struct chainpmu_hw *hw, unsigned long *used_mask);
const struct chainpmu_hw *chainpmu_cpu_kind(unsigned int id);

/* The kinds seen so far. The array only grows, and its elements never change. */
unsigned int chainpmu_kinds(const struct chainpmu_hw **kinds);

/* Has a CPU been seen that the in-tree driver lacks? */
bool chainpmu_owns_some_cpu(void);

bool chainpmu_some_cpu_has(enum chainpmu_interrupt interrupt);

/* Of the CPUs seen so far. */
static inline bool chainpmu_every_cpu_has_interrupt(void)
{
	return !chainpmu_some_cpu_has(CHAINPMU_INTERRUPT_NONE) &&
	       !chainpmu_some_cpu_has(CHAINPMU_INTERRUPT_UNTESTED);
}

/* "owner", "shared" or "mixed". */
const char *chainpmu_ownership(void);

#endif /* CHAINPMU_STATE_CPU_H */
