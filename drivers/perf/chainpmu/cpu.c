// SPDX-License-Identifier: GPL-2.0

#include <linux/arch_topology.h>
#include <linux/err.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>
#include <linux/smp.h>

#include "core/loan.h"
#include "core/view.h"
#include "cpu.h"
#include "intree.h"
#include "quirks/ask_intree.h"

DEFINE_PER_CPU(struct chainpmu_cpu, chainpmu_cpus);
u32 chainpmu_viewable;
atomic_t chainpmu_opens;
DEFINE_XARRAY(chainpmu_loading_modules);

static struct chainpmu_hw *known_kinds;
static unsigned int nr_known_kinds;
static struct arm_pmu *any_intree;

static unsigned int keep_free;
module_param(keep_free, uint, 0444);
MODULE_PARM_DESC(keep_free, "Event counters of each CPU that only the in-tree driver may use");

struct arm_pmu *chainpmu_any_intree(void)
{
	return any_intree;
}

unsigned int chainpmu_kinds(const struct chainpmu_hw **kinds)
{
	*kinds = known_kinds;
	/* Pairs with the release in remember_kind(). */
	return smp_load_acquire(&nr_known_kinds);
}

const struct chainpmu_hw *chainpmu_cpu_kind(unsigned int id)
{
	/* Pairs with the release in chainpmu_cpu_identify(). */
	return smp_load_acquire(&per_cpu(chainpmu_cpus, id).hw);
}

bool chainpmu_owns_some_cpu(void)
{
	unsigned int id;

	for_each_possible_cpu(id) {
		if (chainpmu_cpu_kind(id) && !per_cpu(chainpmu_cpus, id).intree)
			return true;
	}
	return false;
}

const char *chainpmu_ownership(void)
{
	if (chainpmu_is_only_core_pmu())
		return "owner";
	return chainpmu_owns_some_cpu() ? "mixed" : "shared";
}

/* There is room, since each CPU comes here once at most. */
static const struct chainpmu_hw *remember_kind(const struct chainpmu_hw *hw)
{
	unsigned int i;

	for (i = 0; i < nr_known_kinds; i++) {
		if (chainpmu_hw_equal(&known_kinds[i], hw))
			return &known_kinds[i];
	}

	known_kinds[i] = *hw;
	WRITE_ONCE(chainpmu_viewable, chainpmu_viewable_counters(known_kinds, i + 1));
	/* Opens run meanwhile, and must see the entry first. An emulator never reorders these. */
	smp_store_release(&nr_known_kinds, i + 1);
	return &known_kinds[i];
}

int chainpmu_cpu_identify(void)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);
	unsigned int id = smp_processor_id();
	struct arm_pmu *intree;
	struct chainpmu_hw hw;
	int err;

	if (cpu->hw || !chainpmu_hw_probe(&hw))
		return 0;

	/* With SMT the cycle counter also runs for sibling threads, unlike CPU_CYCLES. */
	if (cpu_topology[id].thread_id != -1)
		hw.counters &= ~PMUV3_CYCLE_COUNTER;

	intree = any_intree ? chainpmu_intree_find(id) : NULL;
	if (IS_ERR(intree))
		return PTR_ERR(intree);
	if (intree) {
		err = chainpmu_intree_adapt(intree, &hw);
		if (err)
			return err;
		hw.counters &= ~chainpmu_lowest_counters(hw.counters & PMUV3_EVENT_COUNTERS,
							 keep_free);
		cpu->intree = intree;
		cpu->intree_used = chainpmu_intree_used_mask(intree);
	}

	/* Whoever sees the kind must see it filled in, counted, and with its driver. */
	smp_store_release(&cpu->hw, remember_kind(&hw));
	return 0;
}

int chainpmu_cpus_init(void)
{
	struct arm_pmu *intree = chainpmu_intree_find(-1);

	if (IS_ERR(intree))
		return PTR_ERR(intree);
	any_intree = intree;

	known_kinds = kcalloc(nr_cpu_ids, sizeof(*known_kinds), GFP_KERNEL);
	return known_kinds ? 0 : -ENOMEM;
}

void chainpmu_cpus_exit(void)
{
	kfree(known_kinds);
}
