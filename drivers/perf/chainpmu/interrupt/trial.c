// SPDX-License-Identifier: GPL-2.0

#include "core/overflow.h"
#include "core/search.h"
#include "interrupt.h"
#include "intree/intree.h"

/*
 * An interrupt works if forced overflow flags go away. On a counter that we have reserved, only
 * the handler clears one, so two are proof; more could make the kernel lower its sample rate.
 * On the in-tree driver's own counter multiplexing clears one now and then, so that takes many.
 */
#define PROOF			64
#define WORTH_IF_RESERVED	(PROOF / 2)

/* For all overflows together. Not a timeout, which would run on while this CPU is interrupted. */
#define PATIENCE_US		10000
#define LONGEST_POLL_US		64U

/* A counter whose overflow flag raises the interrupt. */
struct subject {
	u32 counter;
	bool is_reserved;
	u64 filter;
};

/*
 * Prefers a counter that the in-tree driver has armed, so as to take none that it may need.
 * This and the next need interrupts disabled. If the CPU went idle in between, it could lose
 * the PMU's state, so preemption must be off.
 */
static bool choose_subject(struct chainpmu_cpu *cpu, struct subject *subject)
{
	u32 used = chainpmu_ledger_used(&cpu->ledger);

	/*
	 * A module that opens the counters to user space has told no driver. We would take
	 * its cycle counter, and the in-tree driver's handler would revoke its access.
	 */
	if (!cpu->intree)
		chainpmu_hw_reset(cpu->hw);
	else if (chainpmu_overflow_test_would_disturb(used))
		return false;

	subject->is_reserved = !chainpmu_overflow_armed() && !(used & PMUV3_CYCLE_COUNTER);
	if (subject->is_reserved) {
		port_reserve(cpu->ledger.used_mask, PMUV3_CYCLE_COUNTER);
		if (cpu->intree && !chainpmu_hw_is_running())
			chainpmu_intree_run(cpu->intree);
		subject->filter = chainpmu_overflow_test_begin();
	}
	/* None is armed if the driver's only event is on the cycle counter, and throttled. */
	subject->counter = chainpmu_overflow_armed();
	subject->counter &= -subject->counter;
	return true;
}

static void release_subject(struct chainpmu_cpu *cpu, const struct subject *subject)
{
	if (!subject->is_reserved)
		return;

	chainpmu_overflow_test_end(subject->filter);
	port_release(cpu->ledger.used_mask, PMUV3_CYCLE_COUNTER);
	/* The in-tree driver leaves a PMU stopped while it has no events. */
	chainpmu_hw_leave(subject->filter);
}

struct trial {
	unsigned int evidence;
	unsigned int waited_us;
	u64 quickest_ns;
};

/* The in-tree driver's handler takes no sample for a forced flag, since no period is over. */
static void await_handler(struct trial *trial, u32 counter)
{
	unsigned int poll_us = 1;

	while (chainpmu_overflow_is_raised(counter)) {
		if (trial->waited_us >= PATIENCE_US) {
			chainpmu_overflow_forget(counter);
			return;
		}
		port_spin_us(poll_us);
		trial->waited_us += poll_us;
		poll_us = min(2 * poll_us, LONGEST_POLL_US);
	}
}

static void force_overflow(struct chainpmu_cpu *cpu, struct trial *trial)
{
	struct subject subject = { 0 };
	bool is_forced;
	u64 start;

	preempt_disable();
	local_irq_disable();
	is_forced = choose_subject(cpu, &subject) && chainpmu_overflow_force(subject.counter);
	start = ktime_get_ns();
	local_irq_enable();

	if (is_forced) {
		await_handler(trial, subject.counter);
		trial->quickest_ns = min(trial->quickest_ns, ktime_get_ns() - start);
		trial->evidence += subject.is_reserved ? WORTH_IF_RESERVED : 1;
	}

	local_irq_disable();
	release_subject(cpu, &subject);
	local_irq_enable();
	preempt_enable();
}

enum chainpmu_trial chainpmu_try_interrupt(struct chainpmu_cpu *cpu, u64 *quickest_ns)
{
	struct trial trial = { .quickest_ns = U64_MAX };
	unsigned int tries;

	for (tries = 0; tries < PROOF && trial.evidence < PROOF; tries++) {
		force_overflow(cpu, &trial);
		if (trial.waited_us >= PATIENCE_US)
			return CHAINPMU_DOES_NOT_ARRIVE;
	}
	*quickest_ns = trial.quickest_ns;
	return trial.evidence ? CHAINPMU_ARRIVES : CHAINPMU_NO_COUNTER_TO_TRY;
}

unsigned int chainpmu_try_lines(struct chainpmu_cpu *cpu)
{
	struct subject subject = { 0 };
	struct chainpmu_gic gic;
	unsigned int line = 0;

	if (!chainpmu_gic_map(&gic))
		return 0;

	local_irq_disable();
	if (choose_subject(cpu, &subject) && subject.counter)
		line = chainpmu_search(subject.counter, chainpmu_gic_read_pending, &gic, gic.words);
	release_subject(cpu, &subject);
	local_irq_enable();

	chainpmu_gic_unmap(&gic);
	return line;
}
