// SPDX-License-Identifier: GPL-2.0

#include "counting.h"
#include "driver.h"
#include "intree/intree.h"

static noinline void repair_controls(struct chainpmu_cpu *cpu, u32 wrong)
{
	/* The in-tree driver pauses the PMU at times, and stops it after its last event. */
	if (cpu->intree && wrong & PMUV3_PMCR_E) {
		chainpmu_intree_run(cpu->intree);
		wrong &= ~PMUV3_PMCR_E;
	}
	if (!wrong)
		return;

	chainpmu_hw_flip_controls(wrong);
	if (cpu->ledger.enabled)
		chainpmu_note_reprogramming(cpu);
}

void chainpmu_enable_counters(struct chainpmu_cpu *cpu)
{
	u32 wrong = chainpmu_hw_wrong_controls(cpu->hw);

	if (wrong)
		repair_controls(cpu, wrong);
	chainpmu_ledger_enable(&cpu->ledger);
	if (!cpu->timer_armed &&
	    (chainpmu_ledger_widened(&cpu->ledger) || chainpmu_may_starve_intree(cpu)))
		chainpmu_timer_arm(cpu);
}

static __always_inline u32 withheld_for(const struct chainpmu_hw *hw, u32 viewable,
					const struct perf_event *event,
					const struct perf_event *member)
{
	if (member->pmu != event->pmu)
		return 0;
	return chainpmu_withheld(hw, viewable, chainpmu_request_of(event),
				 chainpmu_request_of(member));
}

u32 chainpmu_counters_to_avoid(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	u32 viewable = READ_ONCE(chainpmu_viewable);
	u32 avoided = withheld_for(cpu->hw, viewable, event, event->group_leader);
	struct perf_event *sibling;

	/* As when the group was opened, disabled members count too. */
	for_each_sibling_event(sibling, event->group_leader)
		avoided |= withheld_for(cpu->hw, viewable, event, sibling);

	return avoided | chainpmu_lent_counters(cpu, event) |
	       chainpmu_spared(chainpmu_ledger_free(&cpu->ledger), chainpmu_request_of(event));
}

static noinline void restart(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	chainpmu_start_event(cpu, event);
	chainpmu_page_update(event);
}

void chainpmu_move_event(struct chainpmu_cpu *cpu, struct perf_event *event, u32 avoided)
{
	struct chainpmu_entry *entry = &to_chainpmu_event(event)->entry;
	u32 previous = entry->slot.counters;

	chainpmu_stop_event(cpu, event);
	chainpmu_ledger_release(&cpu->ledger, entry);
	avoided |= chainpmu_counters_to_avoid(cpu, event);
	if (!chainpmu_ledger_take(&cpu->ledger, entry, ~avoided))
		chainpmu_ledger_take(&cpu->ledger, entry, previous);
	restart(cpu, event);
}

void chainpmu_suspend(struct chainpmu_cpu *cpu)
{
	u32 counters = cpu->ledger.held;
	struct perf_event *event;

	chainpmu_ledger_disable(&cpu->ledger, counters);
	while ((event = chainpmu_next_event(cpu, &counters)))
		chainpmu_stop_event(cpu, event);
}

void chainpmu_resume(struct chainpmu_cpu *cpu)
{
	u32 counters = cpu->ledger.held;
	struct perf_event *event;

	while ((event = chainpmu_next_event(cpu, &counters))) {
		/* A counter cannot have wrapped while it was stopped. */
		to_chainpmu_event(event)->folded_at = compat_event_time_now(event);
		restart(cpu, event);
	}
	/* Power-up clears PMUSERENR, and a system suspend comes in the middle of a time slice. */
	chainpmu_access_update(cpu);
	if (cpu->ledger.held)
		chainpmu_enable_counters(cpu);
	chainpmu_check_ledger(cpu);
}
