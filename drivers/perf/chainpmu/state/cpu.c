// SPDX-License-Identifier: GPL-2.0

#include <linux/slab.h>

#include "core/view.h"
#include "cpu.h"

struct chainpmu_cpu __percpu *chainpmu_cpus;
struct arm_pmu *chainpmu_any_intree;
u32 chainpmu_viewable = CHAINPMU_VIEWABLE_COUNTERS;
atomic_t chainpmu_long_cycles_events;
bool chainpmu_checks_ledger = IS_ENABLED(CONFIG_LOCKDEP);

static struct chainpmu_hw *known_kinds;
static unsigned int nr_known_kinds;

void __chainpmu_check_ledger(const struct chainpmu_cpu *cpu)
{
	const char *fault = cpu->hw ? chainpmu_ledger_fault(&cpu->ledger) : NULL;

	WARN_ONCE(fault, "chainpmu: %s\n", fault);
}

void chainpmu_timer_arm(struct chainpmu_cpu *cpu)
{
	cpu->timer_armed = true;
	hrtimer_start(&cpu->timer, ms_to_ktime(CHAINPMU_FOLD_INTERVAL_MS),
		      HRTIMER_MODE_REL_PINNED_HARD);
}

unsigned int chainpmu_kinds(const struct chainpmu_hw **kinds)
{
	*kinds = known_kinds;
	/* Pairs with the release in remember_kind(). */
	return smp_load_acquire(&nr_known_kinds);
}

const struct chainpmu_hw *chainpmu_cpu_kind(unsigned int id)
{
	/* Pairs with the release in chainpmu_cpu_set_kind(). */
	return smp_load_acquire(&chainpmu_cpu(id)->hw);
}

bool chainpmu_owns_some_cpu(void)
{
	unsigned int id;

	for_each_possible_cpu(id) {
		if (chainpmu_cpu_kind(id) && !chainpmu_cpu(id)->intree)
			return true;
	}
	return false;
}

bool chainpmu_some_cpu_has(enum chainpmu_interrupt interrupt)
{
	unsigned int id;

	for_each_possible_cpu(id) {
		if (READ_ONCE(chainpmu_cpu(id)->interrupt) == interrupt)
			return true;
	}
	return false;
}

const char *chainpmu_ownership(void)
{
	if (!chainpmu_any_intree)
		return "owner";
	return chainpmu_owns_some_cpu() ? "mixed" : "shared";
}

/* The array has room, since each CPU comes here once at most. */
static const struct chainpmu_hw *remember_kind(const struct chainpmu_hw *hw)
{
	unsigned int i;

	for (i = 0; i < nr_known_kinds; i++) {
		if (chainpmu_hw_equal(&known_kinds[i], hw))
			return &known_kinds[i];
	}

	known_kinds[i] = *hw;
	/* A reader can migrate between learning its counter and reading it. */
	WRITE_ONCE(chainpmu_viewable, chainpmu_viewable & hw->counters);
	/* An open that sees the new number must see the new element. */
	smp_store_release(&nr_known_kinds, i + 1);
	return &known_kinds[i];
}

void chainpmu_cpu_set_kind(const struct chainpmu_hw *hw, unsigned long *used_mask)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();

	chainpmu_ledger_init(&cpu->ledger, remember_kind(hw), used_mask);
	/* Whoever sees the CPU's kind must also see its ledger and its in-tree driver. */
	smp_store_release(&cpu->hw, cpu->ledger.hw);
}

int chainpmu_cpus_init(void)
{
	chainpmu_cpus = alloc_percpu(struct chainpmu_cpu);
	known_kinds = kcalloc(nr_cpu_ids, sizeof(*known_kinds), GFP_KERNEL);
	if (chainpmu_cpus && known_kinds)
		return 0;

	chainpmu_cpus_exit();
	return -ENOMEM;
}

void chainpmu_cpus_exit(void)
{
	kfree(known_kinds);
	free_percpu(chainpmu_cpus);
}
