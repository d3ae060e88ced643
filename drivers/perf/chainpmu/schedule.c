// SPDX-License-Identifier: GPL-2.0

#include <linux/ktime.h>

#include "counting.h"
#include "driver.h"
#include "kernel/private.h"

#define TICK_MS		(1000 / HZ)

/* After this many ticks of multiplexing, one more or less makes little difference to a share. */
#define SHORT_TURNS_NS	(16ULL * TICK_MS * NSEC_PER_MSEC)

/* Stops nothing, so that scheduling one event costs the others no counts. */
void chainpmu_pmu_disable(struct pmu *pmu)
{
}

/* The core calls this after add() and del(). Whatever was added starts with one write. */
void chainpmu_pmu_enable(struct pmu *pmu)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();

	chainpmu_access_update_after_scheduling(cpu);
	if (cpu->ledger.held != cpu->ledger.enabled)
		chainpmu_enable_counters(cpu);
	chainpmu_check_ledger(cpu);
}

/*
 * The core moves one waiting event forward each tick, and each new task starts with the same
 * order. In a task that lives for a few ticks, some events would thus hardly count at all. So
 * inherited events get shorter turns at first. Others keep turns in which a region can fit.
 */
static noinline int wait_for_a_turn(struct perf_event *event)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	int interval_ms = READ_ONCE(event->pmu->hrtimer_interval_ms);
	u64 now = ktime_get_mono_fast_ns();

	if (!ours->waiting_since)
		ours->waiting_since = now;
	/* Any interval but a tick is the administrator's choice. */
	if (interval_ms == TICK_MS && event->attr.inherit &&
	    now - ours->waiting_since < SHORT_TURNS_NS)
		interval_ms = 1;
	private_set_mux_interval(event->pmu, ms_to_ktime(interval_ms));
	return -EAGAIN;
}

/* The set of counters that the event may take. */
static noinline u32 counters_to_offer(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	const struct chainpmu_request *request = chainpmu_request_of(event);

	if (!chainpmu_request_counts_on(request, cpu->hw))
		return 0;
	if (request->in_pmccntr)
		return chainpmu_pmccntr_make_room(cpu, event);

	if (!request->spares_a_counter)
		to_chainpmu_event(event)->unrestricted_on = cpu->hw;
	return ~chainpmu_counters_to_avoid(cpu, event);
}

/* The usual case, in which counters_to_offer() is known to withhold none. */
static __always_inline bool may_take_any(const struct chainpmu_cpu *cpu,
					 const struct chainpmu_event *ours)
{
	return ours->unrestricted_on == cpu->hw &&
	       !(cpu->ledger.lent | (cpu->hw->counters & ~READ_ONCE(chainpmu_viewable))) &&
	       !(chainpmu_request_fits_cycle_counter(&ours->entry.request) &&
		 atomic_read(&chainpmu_long_cycles_events));
}

static __always_inline void release(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	chainpmu_ledger_release(&cpu->ledger, &to_chainpmu_event(event)->entry);
	if (unlikely(chainpmu_request_of(event)->in_pmccntr))
		chainpmu_pmccntr_leave(cpu, event);
}

/* The core always passes PERF_EF_START. After a refusal, the event's running time shows it. */
int chainpmu_add(struct perf_event *event, int flags)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();
	u32 offered = U32_MAX;

	if (unlikely(!cpu->ready))
		return -ENODEV;

	if (unlikely(!may_take_any(cpu, ours))) {
		if (chainpmu_request_is_dormant(&ours->entry.request, cpu->hw))
			goto update_page;
		offered = counters_to_offer(cpu, event);
	}
	if (unlikely(!chainpmu_ledger_take(&cpu->ledger, &ours->entry, offered)))
		return wait_for_a_turn(event);
	if (unlikely(!chainpmu_ledger_free(&cpu->ledger)) &&
	    chainpmu_ledger_overbooks_host(&cpu->ledger)) {
		release(cpu, event);
		return wait_for_a_turn(event);
	}

	/* Some kernels multiplex without bringing a cgroup's time up to date. */
	ours->folded_at = compat_is_cgroup_event(event) ? compat_event_time_now(event) :
							  event->tstamp;
	chainpmu_start_event(cpu, event);
update_page:
	chainpmu_page_update(event);
	return 0;
}

static __always_inline u32 group_counters(struct perf_event *leader)
{
	u32 counters = chainpmu_slot_of(leader)->counters;
	struct perf_event *sibling;

	for_each_sibling_event(sibling, leader) {
		if (sibling->pmu == leader->pmu)
			counters |= chainpmu_slot_of(sibling)->counters;
	}
	return counters;
}

void chainpmu_del(struct perf_event *event, int flags)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();

	/*
	 * The core removes a group's leader first, so all members stop here at one instant, and
	 * pmu_enable() restarts any that are left. If the core calls that after each member,
	 * the context is the in-tree driver's, and that driver has paused the PMU instead.
	 */
	if (event == event->group_leader && compat_brackets_group(event))
		chainpmu_ledger_disable(&cpu->ledger, group_counters(event));

	/* A dormant event has no slot. */
	if (likely(chainpmu_slot_of(event)->counters)) {
		chainpmu_stop_event(cpu, event);
		release(cpu, event);
	}
	chainpmu_page_update(event);
}

/*
 * The core stops and starts an active event only to change its period, or to
 * throttle a software event in its group. Neither is a reason to lose counts.
 */
void chainpmu_stop(struct perf_event *event, int flags)
{
	chainpmu_fold(event);
}

void chainpmu_start(struct perf_event *event, int flags)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();

	if (chainpmu_slot_of(event)->counters & cpu->ledger.sampling)
		chainpmu_sample_adjust(cpu, event);
}

int chainpmu_event_idx(struct perf_event *event)
{
	if (!to_chainpmu_event(event)->page_index || !chainpmu_access_is_allowed())
		return 0;

	/* For an ioctl or an mmap, the core goes on to compute the page's offset in two steps. */
	if (!irqs_disabled())
		chainpmu_timer_postpone();
	return to_chainpmu_event(event)->page_index;
}
