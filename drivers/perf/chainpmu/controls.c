// SPDX-License-Identifier: GPL-2.0

#include <linux/irq_work.h>

#include "controls.h"
#include "intree.h"

static void log_warning(struct irq_work *work)
{
	pr_warn_ratelimited("something else has reprogrammed the PMU: counts in progress are wrong\n");
}

/* Nothing may be logged inside a context switch. */
static DEFINE_IRQ_WORK(warning, log_warning);

void chainpmu_warn_of_spoilt_counts(void)
{
	irq_work_queue(&warning);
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
		chainpmu_warn_of_spoilt_counts();
}

void chainpmu_controls_exit(void)
{
	irq_work_sync(&warning);
}
