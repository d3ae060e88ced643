// SPDX-License-Identifier: GPL-2.0

#include <linux/ktime.h>

#include "compat.h"
#include "core/budget.h"
#include "core/overflow.h"
#include "fold.h"
#include "quirks/deliver.h"
#include "sample.h"

#define TIMER_MODE		HRTIMER_MODE_ABS_PINNED_HARD
#define NEVER			U64_MAX

/* A timer that is later than this was held up by something other than taking its interrupt. */
#define LONGEST_ENTRY_NS	(50 * NSEC_PER_USEC)

/* ktime_get() warns during a system suspend, which stops and starts our events. */
static u64 clock_now(void)
{
	return ktime_get_mono_fast_ns();
}

static struct chainpmu_pace *pace_of(struct perf_event *event)
{
	return &to_chainpmu_event(event)->pace;
}

static __always_inline void catch_up(struct perf_event *event, u64 now)
{
	chainpmu_fold(event);
	chainpmu_pace_advance(pace_of(event), local64_read(&event->hw.prev_count), now);
}

/* Makes the counter overflow when the next sample is due, and keeps what it has counted. */
static void reload(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	const struct chainpmu_slot *slot = &to_chainpmu_event(event)->slot;
	struct chainpmu_pace *pace = pace_of(event);
	u64 position = chainpmu_overflow_position(slot, pace->events_left);
	int state = event->hw.state;
	u64 last, reached;

	/* An NMI must not fold the event between two sets of positions. */
	event->hw.state = PERF_HES_STOPPED;
	barrier();

	last = local64_read(&event->hw.prev_count);
	reached = last;
	if (cpu->enabled & slot->counters)
		reached = chainpmu_overflow_reload(slot, last, position);
	else
		chainpmu_overflow_load(slot, position);

	chainpmu_add_counts(event, reached - last);
	local64_set(&event->hw.prev_count, position);
	chainpmu_pace_advance(pace, reached, pace->time);
	chainpmu_pace_resume(pace, position, pace->time);

	barrier();
	event->hw.state = state;
}

/* A task that is switched out only moves its deadline later, and so leaves the timer alone. */
static void arm_timer(struct chainpmu_sampler *sampler, u64 deadline)
{
	deadline = max(deadline, sampler->spent_until);
	if (deadline >= sampler->timer_due)
		return;

	sampler->timer_due = deadline;
	hrtimer_start(&sampler->timer, ns_to_ktime(deadline), TIMER_MODE);
}

bool chainpmu_sample_overflows(struct chainpmu_cpu *cpu)
{
	struct chainpmu_sampler *sampler = &cpu->sampler;
	u64 start = clock_now(), rest_until;
	u32 overflowed = chainpmu_overflow_take();
	unsigned long due = overflowed & sampler->triggers;
	unsigned int index;

	if (!overflowed)
		return false;

	for_each_set_bit(index, &due, PMUV3_MAX_COUNTERS) {
		bool is_odd_half = cpu->carries & BIT(index);
		struct perf_event *event = cpu->events[index - is_odd_half];
		u64 weight;

		catch_up(event, start);
		weight = chainpmu_pace_overflowed(pace_of(event));
		reload(cpu, event);
		if (weight && chainpmu_deliver_overflow(event, weight))
			chainpmu_pace_reported(pace_of(event), weight);
	}

	sampler->interrupts++;
	rest_until = chainpmu_budget_spend(&sampler->spent_until, start,
					   max_t(s64, clock_now() - start, 0) + sampler->entry_ns);
	if (rest_until) {
		/* The counters go on, and what they count meanwhile goes into the next sample. */
		chainpmu_overflow_mask(sampler->triggers);
		sampler->resting = true;
		sampler->rests++;
		arm_timer(sampler, rest_until);
	}
	return true;
}

void chainpmu_sample_change_to_timer(struct chainpmu_cpu *cpu)
{
	struct chainpmu_sampler *sampler = &cpu->sampler;

	chainpmu_overflow_mask(sampler->triggers);
	sampler->triggers = 0;
	sampler->by_overflow = false;
	sampler->resting = false;
	arm_timer(sampler, clock_now());
}

/* Returns when the next event will be due. */
static u64 sample_those_due(struct chainpmu_cpu *cpu, u64 now)
{
	unsigned long sampling = cpu->sampling & ~cpu->carries;
	unsigned int index;
	u64 next = NEVER;

	for_each_set_bit(index, &sampling, PMUV3_MAX_COUNTERS) {
		struct perf_event *event = cpu->events[index];
		struct chainpmu_pace *pace = pace_of(event);
		u64 weight;

		/* One that is nearly due need not cost another interrupt. */
		if (chainpmu_pace_deadline(pace) <= now + CHAINPMU_LEAST_GAP_NS / 2) {
			catch_up(event, now);
			weight = chainpmu_pace_timer_expired(pace);
			if (weight && chainpmu_deliver_tick(event, weight))
				chainpmu_pace_reported(pace, weight);
		}
		next = min(next, chainpmu_pace_deadline(pace));
	}
	return next;
}

static enum hrtimer_restart timer_expired(struct hrtimer *timer)
{
	struct chainpmu_cpu *cpu = container_of(timer, struct chainpmu_cpu, sampler.timer);
	struct chainpmu_sampler *sampler = &cpu->sampler;
	u64 now = clock_now(), start, next;

	/* Even a pinned timer moves to another CPU when its own goes offline. */
	if (cpu != this_cpu_ptr(&chainpmu_cpus))
		return HRTIMER_NORESTART;

	start = now - clamp_t(s64, now - sampler->timer_due, 0, LONGEST_ENTRY_NS);

	if (sampler->by_overflow) {
		sampler->timer_due = NEVER;
		sampler->resting = false;
		chainpmu_overflow_unmask(sampler->triggers);
		return HRTIMER_NORESTART;
	}

	/* Keeps arm_timer() off it until we have set the next expiry. */
	sampler->timer_due = 0;
	next = sample_those_due(cpu, now);
	sampler->interrupts++;
	sampler->spent_until = start + chainpmu_budget_charge(max_t(s64, clock_now() - start, 0));
	sampler->rests += next < sampler->spent_until;

	sampler->timer_due = max(next, sampler->spent_until);
	if (next == NEVER)
		return HRTIMER_NORESTART;
	hrtimer_set_expires(timer, ns_to_ktime(sampler->timer_due));
	return HRTIMER_RESTART;
}

void chainpmu_sample_set_pace(struct perf_event *event)
{
	if (event->attr.freq)
		chainpmu_pace_set_frequency(pace_of(event), event->attr.sample_freq);
	else
		chainpmu_pace_set_period(pace_of(event), event->attr.sample_period);
}

/* PERF_EVENT_IOC_PERIOD zeroes period_left. The core's own adjustments leave a 1 alone. */
static bool took_new_pace(struct perf_event *event)
{
	bool changed = !local64_read(&event->hw.period_left);

	local64_set(&event->hw.period_left, 1);
	if (changed)
		chainpmu_sample_set_pace(event);
	return changed;
}

void chainpmu_sample_start(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	const struct chainpmu_slot *slot = &to_chainpmu_event(event)->slot;
	struct chainpmu_sampler *sampler = &cpu->sampler;
	struct chainpmu_pace *pace = pace_of(event);

	took_new_pace(event);
	chainpmu_pace_resume(pace, local64_read(&event->hw.prev_count), clock_now());
	cpu->sampling |= slot->counters;

	if (!sampler->by_overflow) {
		arm_timer(sampler, chainpmu_pace_deadline(pace));
		return;
	}

	chainpmu_pace_review(pace);
	reload(cpu, event);
	sampler->triggers |= chainpmu_slot_trigger(slot);
	if (!sampler->resting)
		chainpmu_overflow_unmask(chainpmu_slot_trigger(slot));
}

void chainpmu_sample_stop(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	u32 counters = to_chainpmu_event(event)->slot.counters;

	chainpmu_pace_advance(pace_of(event), local64_read(&event->hw.prev_count), clock_now());
	cpu->sampling &= ~counters;

	if (cpu->sampler.by_overflow) {
		chainpmu_overflow_mask(counters);
		cpu->sampler.triggers &= ~counters;
	}
}

void chainpmu_sample_adjust(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	struct chainpmu_pace *pace = pace_of(event);
	bool changed;

	catch_up(event, clock_now());
	changed = took_new_pace(event);

	if (!cpu->sampler.by_overflow)
		arm_timer(&cpu->sampler, chainpmu_pace_deadline(pace));
	else if (changed || chainpmu_pace_review(pace))
		reload(cpu, event);
}

void chainpmu_sampler_init(struct chainpmu_cpu *cpu)
{
	compat_hrtimer_setup(&cpu->sampler.timer, timer_expired, TIMER_MODE);
	cpu->sampler.timer_due = NEVER;
}

void chainpmu_sampler_cancel(struct chainpmu_cpu *cpu)
{
	hrtimer_cancel(&cpu->sampler.timer);
	cpu->sampler.timer_due = NEVER;
	cpu->sampler.resting = false;
}
