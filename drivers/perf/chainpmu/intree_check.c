// SPDX-License-Identifier: GPL-2.0

#include <linux/cpu.h>
#include <linux/smp.h>

#include "core/overflow.h"
#include "cpu.h"
#include "intree.h"
#include "intree_check.h"
#include "spin.h"

/*
 * Multiplexing clears a flag too, now and then. So the interrupt works only if this many
 * overflows have all gone within so many polls. Those are counted, not timed: time also
 * passes while this CPU serves interrupts, or while its host has it.
 */
#define OVERFLOWS	64
#define POLLS		20000

/* The in-tree driver's handler clears the flag. It takes no sample, since no period is over. */
static bool stays_raised(u32 counter, unsigned int *polls_left)
{
	while (chainpmu_overflow_is_raised(counter)) {
		if (!--*polls_left) {
			chainpmu_overflow_forget(counter);
			return true;
		}
		chainpmu_spin_a_microsecond();
	}
	return false;
}

/* Uses a counter that the in-tree driver has armed, so as to take none that it may need. */
static enum chainpmu_intree_state force_overflow(struct chainpmu_cpu *cpu, unsigned int *polls_left)
{
	bool borrows, is_lost;
	u32 counter;

	local_irq_disable();
	/*
	 * A module that opens the counters to user space has told no driver. We would take
	 * its cycle counter, and the in-tree driver's handler its access.
	 */
	if (chainpmu_overflow_test_would_disturb(chainpmu_intree_used(cpu->intree_used))) {
		local_irq_enable();
		return CHAINPMU_INTREE_UNTESTED;
	}

	borrows = !chainpmu_overflow_armed() &&
		  !(chainpmu_intree_used(cpu->intree_used) & PMUV3_CYCLE_COUNTER);
	if (borrows) {
		chainpmu_intree_reserve(cpu->intree_used, PMUV3_CYCLE_COUNTER);
		if (!chainpmu_hw_is_running())
			chainpmu_intree_run(cpu->intree);
		chainpmu_overflow_test_begin();
		isb();
	}
	counter = chainpmu_overflow_armed();
	counter &= -counter;
	chainpmu_overflow_force(counter);
	local_irq_enable();

	is_lost = stays_raised(counter, polls_left);

	if (borrows) {
		local_irq_disable();
		chainpmu_overflow_test_end();
		chainpmu_intree_release(cpu->intree_used, PMUV3_CYCLE_COUNTER);
		local_irq_enable();
	}

	/* Its only event is on the cycle counter, and throttled. */
	if (!counter)
		return CHAINPMU_INTREE_UNTESTED;
	return is_lost ? CHAINPMU_INTREE_NO_INTERRUPT : CHAINPMU_INTREE_WORKS;
}

static int try_this_cpu(void *unused)
{
	enum chainpmu_intree_state state = CHAINPMU_INTREE_UNTESTED, outcome;
	unsigned int trial, polls_left = POLLS;

	for (trial = 0; trial < OVERFLOWS && state != CHAINPMU_INTREE_NO_INTERRUPT; trial++) {
		/* If the CPU went idle in between, it could lose the PMU's state. */
		outcome = force_overflow(get_cpu_ptr(&chainpmu_cpus), &polls_left);
		put_cpu_ptr(&chainpmu_cpus);
		if (outcome != CHAINPMU_INTREE_UNTESTED)
			state = outcome;
	}
	return state;
}

static enum chainpmu_intree_state check_online_cpus(bool may_force_overflows)
{
	enum chainpmu_intree_state state = CHAINPMU_INTREE_WORKS, outcome;
	unsigned int id;

	/* First, since an interrupt that all CPUs share would flood the one that has it. */
	for_each_online_cpu(id) {
		if (per_cpu(chainpmu_cpus, id).ready && !per_cpu(chainpmu_cpus, id).intree)
			return CHAINPMU_INTREE_MISSING_CPUS;
	}
	if (!may_force_overflows)
		return CHAINPMU_INTREE_UNTESTED;

	for_each_online_cpu(id) {
		if (!per_cpu(chainpmu_cpus, id).ready)
			continue;

		outcome = smp_call_on_cpu(id, try_this_cpu, NULL, false);
		if (outcome == CHAINPMU_INTREE_NO_INTERRUPT)
			return outcome;
		if (outcome != CHAINPMU_INTREE_WORKS)
			state = CHAINPMU_INTREE_UNTESTED;
	}
	return state;
}

enum chainpmu_intree_state chainpmu_check_intree(bool may_force_overflows)
{
	enum chainpmu_intree_state state;

	if (chainpmu_is_only_core_pmu())
		return CHAINPMU_INTREE_ABSENT;

	cpus_read_lock();
	state = check_online_cpus(may_force_overflows);
	cpus_read_unlock();
	return state;
}
