// SPDX-License-Identifier: GPL-2.0

#include <linux/irq_work.h>

#include "controls.h"
#include "intree.h"

static void log_reprogramming(struct irq_work *work)
{
	pr_warn_ratelimited("something else has reprogrammed the PMU: counts in progress are wrong\n");
}

static void log_reset(struct irq_work *work)
{
	pr_warn_ratelimited("something else has reset a counter: counts in progress are wrong\n");
}

/* Nothing may be logged inside a context switch. */
static DEFINE_IRQ_WORK(reprogramming, log_reprogramming);
static DEFINE_IRQ_WORK(reset, log_reset);

void chainpmu_warn_of_reprogramming(void)
{
	irq_work_queue(&reprogramming);
}

void chainpmu_warn_of_reset(void)
{
	irq_work_queue(&reset);
}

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
		chainpmu_warn_of_reprogramming();
}

void chainpmu_controls_exit(void)
{
	irq_work_sync(&reprogramming);
	irq_work_sync(&reset);
}
