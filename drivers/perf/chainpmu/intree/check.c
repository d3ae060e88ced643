// SPDX-License-Identifier: GPL-2.0

#include <linux/smp.h>

#include "core/overflow.h"
#include "intree.h"
#include "kernel/workarounds.h"

/*
 * The interrupt works if forced overflow flags go away. On a counter that we have reserved, only
 * the handler clears one, so two are proof; more could make the kernel lower its sample rate.
 * On the in-tree driver's own counter multiplexing clears one now and then, so that takes many.
 */
#define PROOF			64
#define WORTH_IF_RESERVED	(PROOF / 2)

/* For all overflows together. Not a timeout, which would run on while this CPU is interrupted. */
#define POLLS			20000

struct test {
	unsigned int evidence;
	unsigned int polls_left;
};

/* The in-tree driver's handler clears the flag. It takes no sample, since no period is over. */
static void await_handler(struct test *test, u32 counter)
{
	while (chainpmu_overflow_is_raised(counter)) {
		if (!--test->polls_left) {
			chainpmu_overflow_forget(counter);
			return;
		}
		chainpmu_spin_a_microsecond();
	}
}

/* Prefers a counter that the in-tree driver has armed, so as to take none that it may need. */
static void force_overflow(struct chainpmu_cpu *cpu, struct test *test)
{
	bool reserves, is_forced;
	u32 counter, used;
	u64 filter = 0;

	local_irq_disable();
	used = chainpmu_ledger_used(&cpu->ledger);
	/*
	 * A module that opens the counters to user space has told no driver. We would take
	 * its cycle counter, and the in-tree driver's handler would revoke its access.
	 */
	if (chainpmu_overflow_test_would_disturb(used)) {
		local_irq_enable();
		return;
	}

	reserves = !chainpmu_overflow_armed() && !(used & PMUV3_CYCLE_COUNTER);
	if (reserves) {
		port_reserve(cpu->ledger.used_mask, PMUV3_CYCLE_COUNTER);
		if (!chainpmu_hw_is_running())
			chainpmu_intree_run(cpu->intree);
		filter = chainpmu_overflow_test_begin();
	}
	/* None is armed if the driver's only event is on the cycle counter, and throttled. */
	counter = chainpmu_overflow_armed();
	counter &= -counter;
	is_forced = chainpmu_overflow_force(counter);
	local_irq_enable();

	if (is_forced) {
		await_handler(test, counter);
		test->evidence += reserves ? WORTH_IF_RESERVED : 1;
	}

	if (reserves) {
		local_irq_disable();
		chainpmu_overflow_test_end(filter);
		port_release(cpu->ledger.used_mask, PMUV3_CYCLE_COUNTER);
		/* The driver leaves a PMU stopped while it has no events. */
		chainpmu_hw_leave(filter);
		local_irq_enable();
	}
}

static int try_this_cpu(void *unused)
{
	struct test test = { .polls_left = POLLS };
	unsigned int tries;

	for (tries = 0; tries < PROOF && test.evidence < PROOF && test.polls_left; tries++) {
		/* If the CPU went idle in between, it could lose the PMU's state. */
		preempt_disable();
		force_overflow(chainpmu_this_cpu(), &test);
		preempt_enable();
	}
	if (!test.polls_left)
		return CHAINPMU_INTREE_NO_INTERRUPT;
	return test.evidence ? CHAINPMU_INTREE_WORKS : CHAINPMU_INTREE_UNTESTED;
}

enum chainpmu_intree_state chainpmu_check_intree(bool may_force_overflows)
{
	enum chainpmu_intree_state state = CHAINPMU_INTREE_WORKS, outcome;
	unsigned int id;

	/* Check this first: forced overflows would flood the CPU that has an SPI for all. */
	for_each_online_cpu(id) {
		if (chainpmu_cpu(id)->ready && !chainpmu_cpu(id)->intree)
			return CHAINPMU_INTREE_MISSING_CPUS;
	}
	if (!may_force_overflows)
		return CHAINPMU_INTREE_UNTESTED;

	for_each_online_cpu(id) {
		if (!chainpmu_cpu(id)->ready)
			continue;

		outcome = smp_call_on_cpu(id, try_this_cpu, NULL, false);
		if (outcome == CHAINPMU_INTREE_NO_INTERRUPT)
			return outcome;
		if (outcome != CHAINPMU_INTREE_WORKS)
			state = CHAINPMU_INTREE_UNTESTED;
	}
	return state;
}
