// SPDX-License-Identifier: GPL-2.0

#include "access.h"
#include "compat.h"
#include "fold.h"
#include "lend.h"
#include "page.h"
#include "recall.h"

#define KEEP_AWAY_NS	(100 * NSEC_PER_USEC)

static void fold_widened(struct chainpmu_cpu *cpu)
{
	unsigned long widened = cpu->widened;
	unsigned int index;

	/* No page may show a counter without access, which the switch may have taken away. */
	chainpmu_access_update(cpu);

	for_each_set_bit(index, &widened, PMUV3_MAX_COUNTERS) {
		struct perf_event *event = cpu->events[index];

		chainpmu_fold(event);
		if (to_chainpmu_event(event)->page_index) {
			u64 position = local64_read(&event->hw.prev_count);

			/* Adding whole wraps keeps an NMI's fold intact. */
			local64_add(chainpmu_page_choose_view(event, position) - position,
				    &event->hw.prev_count);
			chainpmu_page_update(event);
		}
	}
}

/*
 * The timer is left running when its last event goes, and lapses here. A task
 * that is switched in and out all the time thus arms it once an interval at most.
 */
static enum hrtimer_restart timer_expired(struct hrtimer *timer)
{
	struct chainpmu_cpu *cpu = container_of(timer, struct chainpmu_cpu, timer);

	/* Even a pinned timer moves to another CPU when its own goes offline. */
	if (cpu != this_cpu_ptr(&chainpmu_cpus))
		return HRTIMER_NORESTART;

	cpu->timer_expiries++;
	if (!chainpmu_review_loan(cpu) && !cpu->widened) {
		cpu->timer_armed = false;
		/* A recalled event would not arm it again. */
		chainpmu_recall_forget(cpu, U32_MAX);
		return HRTIMER_NORESTART;
	}

	fold_widened(cpu);
	hrtimer_forward_now(timer, ms_to_ktime(CHAINPMU_FOLD_INTERVAL_MS));
	return HRTIMER_RESTART;
}

void chainpmu_fold_timer_keep_away(void)
{
	struct chainpmu_cpu *cpu;

	local_irq_disable();
	cpu = this_cpu_ptr(&chainpmu_cpus);
	if (cpu->widened && hrtimer_expires_remaining(&cpu->timer) < KEEP_AWAY_NS) {
		fold_widened(cpu);
		chainpmu_fold_timer_arm(cpu);
	}
	local_irq_enable();
}

void chainpmu_fold_timer_init(struct chainpmu_cpu *cpu)
{
	compat_hrtimer_setup(&cpu->timer, timer_expired, HRTIMER_MODE_REL_PINNED_HARD);
}

void chainpmu_fold_timer_arm(struct chainpmu_cpu *cpu)
{
	cpu->timer_armed = true;
	hrtimer_start(&cpu->timer, ms_to_ktime(CHAINPMU_FOLD_INTERVAL_MS),
		      HRTIMER_MODE_REL_PINNED_HARD);
}

void chainpmu_fold_timer_cancel(struct chainpmu_cpu *cpu)
{
	hrtimer_cancel(&cpu->timer);
	cpu->lent = 0;
	cpu->timer_armed = false;
}
