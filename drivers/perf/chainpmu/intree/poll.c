// SPDX-License-Identifier: GPL-2.0

#include "core/overflow.h"
#include "intree.h"

/* The in-tree driver's counters, unless they have an interrupt. */
static u32 polled_counters(const struct chainpmu_cpu *cpu)
{
	if (!cpu->ready || !cpu->intree || chainpmu_has_interrupt(cpu))
		return 0;
	return chainpmu_ledger_used(&cpu->ledger) & ~cpu->ledger.held;
}

void chainpmu_intree_start_polling(struct chainpmu_cpu *cpu)
{
	u32 counters = polled_counters(cpu);

	if (!counters)
		return;

	/* A line that is not ours to take would flood its owner until the next poll. */
	if (cpu->line && cpu->interrupt == CHAINPMU_INTERRUPT_NONE)
		chainpmu_overflow_mask(counters);
	/* Only a running event is started from an NMI, and then the timer is armed already. */
	if (!cpu->timer_armed && !in_nmi())
		chainpmu_timer_arm(cpu);
}

void chainpmu_intree_enable(struct perf_event *event)
{
	chainpmu_intree_own_enable(event);
	chainpmu_intree_start_polling(chainpmu_this_cpu());
}

/* The counters of the driver's events that sample, other than those of KVM. */
static u32 sampling_counters(struct chainpmu_cpu *cpu)
{
	u32 index, counters = 0;

	for (index = 0; index < PMUV3_MAX_COUNTERS; index++) {
		struct perf_event *event = chainpmu_intree_event_on(cpu->intree, smp_processor_id(),
								    index);

		if (event && is_sampling_event(event) && !event->overflow_handler_context)
			counters |= BIT(index);
	}
	return counters;
}

/*
 * The handler keeps direct readers' pages right, and passes on the overflows of KVM's guests.
 * It must take no sample: this late, one would have the wrong weight, and could show a kernel
 * address to an event that excludes the kernel.
 */
static void run_handler_late(struct chainpmu_cpu *cpu)
{
	/* With the PMU stopped, no flag can rise before the handler looks. */
	chainpmu_intree_stop(cpu->intree);
	chainpmu_overflow_forget(sampling_counters(cpu));
	chainpmu_intree_handle_overflows(cpu->intree);
	chainpmu_intree_run(cpu->intree);
}

bool chainpmu_intree_poll(struct chainpmu_cpu *cpu)
{
	u32 counters = polled_counters(cpu);

	if (!counters)
		return false;

	chainpmu_intree_read_events(cpu->intree);
	/* An interrupt that is untested may well be on its way. */
	if (cpu->interrupt == CHAINPMU_INTERRUPT_NONE && port_read_pmovsclr() & counters)
		run_handler_late(cpu);
	return true;
}
