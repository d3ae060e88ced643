// SPDX-License-Identifier: GPL-2.0

#include <linux/irq_work.h>
#include <linux/module.h>
#include <linux/smp.h>

#include "access.h"
#include "core/overflow.h"
#include "intree.h"
#include "repair.h"

static void warn_of_short_counts(struct irq_work *work)
{
	pr_warn_ratelimited("something else has reprogrammed the PMU: counts in progress are wrong\n");
}

/* Nothing may be logged inside a context switch. */
static DEFINE_IRQ_WORK(warning, warn_of_short_counts);

void chainpmu_repair_controls(struct chainpmu_cpu *cpu, u32 wrong)
{
	/* It pauses the PMU at times, and leaves it stopped after its last event. */
	if (cpu->intree && wrong & PMUV3_PMCR_E) {
		chainpmu_intree_run(cpu->intree);
		wrong &= ~PMUV3_PMCR_E;
	}
	if (!wrong)
		return;

	chainpmu_hw_flip_controls(wrong);
	if (cpu->enabled)
		irq_work_queue(&warning);
}

static void repair_this_cpu(void *unused)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);
	u32 wrong, stopped;

	if (!cpu->enabled)
		return;

	wrong = chainpmu_hw_wrong_controls(cpu->hw);
	stopped = cpu->enabled & ~port_read_pmcntenset();
	if (wrong || stopped)
		irq_work_queue(&warning);

	chainpmu_repair_controls(cpu, wrong);
	if (stopped)
		chainpmu_counters_enable(stopped, cpu->carries);
	if (cpu->sampler.triggers && !cpu->sampler.resting)
		chainpmu_overflow_unmask(cpu->sampler.triggers);
	chainpmu_access_update(cpu);
}

static bool is_counting(int id, void *unused)
{
	return READ_ONCE(per_cpu(chainpmu_cpus, id).enabled);
}

static int module_changed(struct notifier_block *block, unsigned long state, void *module)
{
	/* These two follow its init and its exit function. */
	if (state == MODULE_STATE_LIVE || state == MODULE_STATE_GOING)
		on_each_cpu_cond(is_counting, repair_this_cpu, NULL, true);
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = module_changed };

int chainpmu_repair_init(void)
{
	return register_module_notifier(&module_notifier);
}

void chainpmu_repair_exit(void)
{
	unregister_module_notifier(&module_notifier);
	irq_work_sync(&warning);
}
