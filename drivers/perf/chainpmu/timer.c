// SPDX-License-Identifier: GPL-2.0

#include "access/access.h"
#include "driver.h"
#include "intree/intree.h"
#include "state/fold.h"

#define INTERVAL		ms_to_ktime(CHAINPMU_FOLD_INTERVAL_MS)
#define ABOUT_TO_EXPIRE_NS	(100 * NSEC_PER_USEC)

static void fold_widened(struct chainpmu_cpu *cpu)
{
	u32 counters = chainpmu_ledger_widened(&cpu->ledger);
	struct perf_event *event;

	/* The in-tree driver does not tell us when its sysctl goes off. */
	chainpmu_access_update(cpu);
	chainpmu_fold_counters(cpu, counters);

	/* A direct reader's view of a widened counter holds for only half of its range. */
	while ((event = chainpmu_next_event(cpu, &counters))) {
		u64 position = local64_read(&event->hw.prev_count);

		if (!to_chainpmu_event(event)->page_index)
			continue;
		/* Adding whole wraps keeps an NMI's fold intact. */
		local64_add(chainpmu_page_choose_view(event, position) - position,
			    &event->hw.prev_count);
		chainpmu_page_update(event);
	}
}

/*
 * The timer is left running when its last event goes, and lapses here. A task
 * that is switched in and out all the time thus arms it once an interval at most.
 */
static enum hrtimer_restart timer_expired(struct hrtimer *timer)
{
	struct chainpmu_cpu *cpu = container_of(timer, struct chainpmu_cpu, timer);
	bool goes_on;

	/* Even a pinned timer moves to another CPU when its own goes offline. */
	if (cpu != chainpmu_this_cpu())
		return HRTIMER_NORESTART;

	cpu->timer_expiries++;
	goes_on = chainpmu_intree_poll(cpu);
	goes_on |= chainpmu_review_loan(cpu);
	cpu->timer_armed = goes_on || chainpmu_ledger_widened(&cpu->ledger);
	chainpmu_check_ledger(cpu);
	if (!cpu->timer_armed)
		return HRTIMER_NORESTART;

	fold_widened(cpu);
	hrtimer_forward_now(timer, INTERVAL);
	return HRTIMER_RESTART;
}

void chainpmu_timer_postpone(void)
{
	struct chainpmu_cpu *cpu;

	local_irq_disable();
	cpu = chainpmu_this_cpu();
	if (cpu->timer_armed && hrtimer_expires_remaining(&cpu->timer) < ABOUT_TO_EXPIRE_NS) {
		fold_widened(cpu);
		chainpmu_timer_arm(cpu);
	}
	local_irq_enable();
}

void chainpmu_timer_init(struct chainpmu_cpu *cpu)
{
	compat_hrtimer_setup(&cpu->timer, timer_expired, HRTIMER_MODE_REL_PINNED_HARD);
}

void chainpmu_timer_cancel(struct chainpmu_cpu *cpu)
{
	hrtimer_cancel(&cpu->timer);
	chainpmu_ledger_end_loan(&cpu->ledger);
	cpu->timer_armed = false;
}
