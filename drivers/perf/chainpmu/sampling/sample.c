// SPDX-License-Identifier: GPL-2.0

#include <linux/hash.h>
#include <linux/ktime.h>
#include <linux/slab.h>

#include "core/overflow.h"
#include "sampling.h"
#include "state/fold.h"

#define TIMER_MODE		HRTIMER_MODE_ABS_PINNED_HARD
#define NEVER			U64_MAX

/* A timer that is later than this was held up by something other than taking its interrupt. */
#define LONGEST_ENTRY_NS	(50 * NSEC_PER_USEC)

/* For one event in one interrupt. Each period that has passed gets a sample of its own. */
#define MOST_SAMPLES		8

/*
 * An event and those inherited from it. A task that is shorter than a period or an interval may
 * end with no sample, so what it has counted goes into the first sample of another.
 */
struct chainpmu_family {
	refcount_t members;
	atomic64_t unreported;	/* of the members that have ended */
};

/* ktime_get() warns during a system suspend, which stops and starts our events. */
static u64 clock_now(void)
{
	return ktime_get_mono_fast_ns();
}

static struct chainpmu_pace *pace_of(struct perf_event *event)
{
	return &to_chainpmu_event(event)->pace;
}

static __always_inline void catch_up(struct perf_event *event, u64 now, bool has_overflowed)
{
	/* Reading the event's time would cost more than the fold. The next one does that. */
	chainpmu_fold_at(event, to_chainpmu_event(event)->folded_at, has_overflowed);
	chainpmu_pace_advance(pace_of(event), local64_read(&event->hw.prev_count), now);
}

/* Makes the counter overflow when the next sample is due, and keeps what it has counted. */
static void reload(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	const struct chainpmu_slot *slot = chainpmu_slot_of(event);
	struct chainpmu_pace *pace = pace_of(event);
	u64 position = chainpmu_overflow_position(slot, pace->events_left);
	int state = event->hw.state;
	u64 last, reached;

	/* An NMI must not fold the event between two sets of positions. */
	event->hw.state = PERF_HES_STOPPED;
	barrier();

	last = local64_read(&event->hw.prev_count);
	reached = last;
	if (cpu->ledger.enabled & slot->counters)
		reached = chainpmu_overflow_reload(slot, last, position);
	else
		chainpmu_overflow_load(slot, position);

	if (chainpmu_is_behind(reached, last))
		reached = last;
	local64_add(reached - last, &event->count);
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

static unsigned int most_samples(struct perf_event *event)
{
	/* Any user can make these two large, and interrupts are off meanwhile. */
	if (pace_of(event)->samples_due <= 1 ||
	    event->attr.sample_type & (PERF_SAMPLE_STACK_USER | PERF_SAMPLE_READ))
		return 1;
	return chainpmu_sample_is_awaited(event) ? 1 : MOST_SAMPLES;
}

/* The next overflow is a period away, so the last sample takes all that is due. */
static void sample_overflow(struct perf_event *event)
{
	struct chainpmu_pace *pace = pace_of(event);
	unsigned int left = most_samples(event);
	u64 weight;

	while (left-- && (weight = chainpmu_pace_weight(pace, !left)) &&
	       chainpmu_deliver_overflow(event, weight))
		chainpmu_pace_reported(pace, weight);
}

bool chainpmu_sample_overflows(struct chainpmu_cpu *cpu)
{
	struct chainpmu_sampler *sampler = &cpu->sampler;
	u64 start = clock_now(), throttled_until;
	u32 overflowed = chainpmu_overflow_take();
	u32 due = overflowed & chainpmu_ledger_triggers(&cpu->ledger);
	struct perf_event *event;

	if (!overflowed)
		return false;

	while ((event = chainpmu_next_event(cpu, &due))) {
		catch_up(event, start, true);
		chainpmu_pace_overflowed(pace_of(event));
		reload(cpu, event);
		sample_overflow(event);
	}

	sampler->interrupts++;
	throttled_until = chainpmu_budget_spend(&sampler->spent_until, start, sampler->entry_ns +
						max_t(s64, clock_now() - start, 0));
	if (throttled_until) {
		/* The counters go on, and what they count meanwhile goes into the next sample. */
		chainpmu_overflow_mask(cpu->ledger.sampling);
		sampler->throttled = true;
		sampler->throttles++;
		arm_timer(sampler, throttled_until);
	}
	return true;
}

void chainpmu_sample_change_to_timer(struct chainpmu_cpu *cpu)
{
	struct chainpmu_sampler *sampler = &cpu->sampler;

	chainpmu_overflow_mask(cpu->ledger.sampling);
	sampler->throttled = false;
	arm_timer(sampler, clock_now());
}

/* The idle task may have been interrupted long after other tasks caused most of the events. */
static noinline void sample_idle(struct perf_event *event)
{
	unsigned long switches = current->nvcsw + current->nivcsw;
	struct chainpmu_event *ours = to_chainpmu_event(event);
	unsigned int left;
	u64 weight;

	chainpmu_pace_found_idle(&ours->pace, switches != ours->idle_switches);
	ours->idle_switches = switches;
	chainpmu_pace_timer_expired(&ours->pace);

	left = most_samples(event);
	while (left-- && (weight = chainpmu_pace_idle_weight(&ours->pace)) &&
	       chainpmu_deliver_tick(event, weight))
		chainpmu_pace_reported(&ours->pace, weight);
}

static void sample_task(struct perf_event *event)
{
	struct chainpmu_pace *pace = pace_of(event);
	unsigned int left;
	u64 weight;

	chainpmu_pace_timer_expired(pace);

	left = most_samples(event);
	while (left-- && (weight = chainpmu_pace_weight(pace, false)) &&
	       chainpmu_deliver_tick(event, weight))
		chainpmu_pace_reported(pace, weight);
	if (pace->samples_due)
		chainpmu_pace_try_again_soon(pace);
}

/* Returns when the next event will be due. */
static u64 sample_those_due(struct chainpmu_cpu *cpu, u64 now)
{
	u32 counters = cpu->ledger.sampling;
	struct perf_event *event;
	u64 next = NEVER;

	while ((event = chainpmu_next_event(cpu, &counters))) {
		struct chainpmu_pace *pace = pace_of(event);

		/* An event that is nearly due need not cost another interrupt. */
		if (chainpmu_pace_deadline(pace) <= now + CHAINPMU_LEAST_GAP_NS / 2) {
			catch_up(event, now, false);
			if (is_idle_task(current))
				sample_idle(event);
			else
				sample_task(event);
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
	if (cpu != chainpmu_this_cpu())
		return HRTIMER_NORESTART;

	start = now - clamp_t(s64, now - sampler->timer_due, 0, LONGEST_ENTRY_NS);

	if (sampler->by_overflow) {
		sampler->timer_due = NEVER;
		sampler->throttled = false;
		port_write_pmintenset(chainpmu_ledger_triggers(&cpu->ledger));
		return HRTIMER_NORESTART;
	}

	/* Keeps arm_timer() from starting the timer until we have set the next expiry. */
	sampler->timer_due = 0;
	next = sample_those_due(cpu, now);
	sampler->interrupts++;
	sampler->spent_until = start + chainpmu_budget_charge(max_t(s64, clock_now() - start, 0));
	sampler->throttles += next < sampler->spent_until;

	sampler->timer_due = max(next, sampler->spent_until);
	if (next == NEVER)
		return HRTIMER_NORESTART;
	hrtimer_set_expires(timer, ns_to_ktime(sampler->timer_due));
	return HRTIMER_RESTART;
}

static void set_pace(struct perf_event *event)
{
	if (event->attr.freq)
		chainpmu_pace_set_frequency(pace_of(event), event->attr.sample_freq);
	else
		chainpmu_pace_set_period(pace_of(event), event->attr.sample_period);
}

int chainpmu_sample_event_opened(struct perf_event *event)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);

	set_pace(event);
	if (event->parent) {
		ours->family = to_chainpmu_event(event->parent)->family;
		refcount_inc(&ours->family->members);
		chainpmu_pace_start_at_random(&ours->pace, hash_64(event->id, 32));
	} else if (event->attr.inherit) {
		ours->family = kzalloc(sizeof(*ours->family), GFP_KERNEL);
		if (!ours->family)
			return -ENOMEM;
		refcount_set(&ours->family->members, 1);
	}
	return 0;
}

void chainpmu_sample_event_closed(struct perf_event *event)
{
	struct chainpmu_family *family = to_chainpmu_event(event)->family;

	if (!family)
		return;

	atomic64_add(pace_of(event)->unreported, &family->unreported);
	if (refcount_dec_and_test(&family->members))
		kfree(family);
}

/* PERF_EVENT_IOC_PERIOD zeroes period_left. The core's own adjustments leave a 1 alone. */
static bool took_new_pace(struct perf_event *event)
{
	bool changed = !local64_read(&event->hw.period_left);

	local64_set(&event->hw.period_left, 1);
	if (changed)
		set_pace(event);
	return changed;
}

void chainpmu_sample_start(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	struct chainpmu_family *family = to_chainpmu_event(event)->family;
	struct chainpmu_sampler *sampler = &cpu->sampler;
	struct chainpmu_pace *pace = pace_of(event);

	took_new_pace(event);
	if (pace->is_new_task)
		chainpmu_pace_adopt(pace, atomic64_xchg(&family->unreported, 0));
	chainpmu_pace_resume(pace, local64_read(&event->hw.prev_count), clock_now());
	chainpmu_ledger_set_sampling(&cpu->ledger, &to_chainpmu_event(event)->entry, true);

	if (!sampler->by_overflow) {
		arm_timer(sampler, chainpmu_pace_deadline(pace));
		return;
	}

	chainpmu_pace_review(pace);
	reload(cpu, event);
	if (!sampler->throttled)
		port_write_pmintenset(chainpmu_slot_trigger(chainpmu_slot_of(event)));
}

void chainpmu_sample_stop(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	chainpmu_pace_advance(pace_of(event), local64_read(&event->hw.prev_count), clock_now());
	chainpmu_ledger_set_sampling(&cpu->ledger, &to_chainpmu_event(event)->entry, false);
	if (cpu->sampler.by_overflow)
		chainpmu_overflow_mask(chainpmu_slot_of(event)->counters);
}

void chainpmu_sample_adjust(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	struct chainpmu_pace *pace = pace_of(event);
	bool changed;

	catch_up(event, clock_now(), false);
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
	cpu->sampler.throttled = false;
}
