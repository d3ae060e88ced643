/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When an event is due for a sample, and how many events the sample stands for.
 *
 * A sample's weight is always events that were really counted, and an event that
 * no sample has carried yet goes into the next one. So the weights add up to the
 * count, however late or seldom samples are taken.
 */
#ifndef CHAINPMU_CORE_PACE_H
#define CHAINPMU_CORE_PACE_H

#include <chainpmu_port.h>

/* Times are in nanoseconds, and pass only while the event is counting. */
struct chainpmu_pace {
	u64 period;		/* events between samples; an estimate if there is an interval */
	u64 interval;		/* time between samples, or 0 for a fixed period */
	s64 events_left;	/* until an overflow is due */
	s64 time_left;		/* until the timer is due */
	u64 unreported;
	u64 samples_due;	/* one for each period that has passed, or for an interval */
	u64 overdue;		/* how long the timer has been trying again for them */
	bool is_new_task;	/* inherited, and yet to have a sample */

	/* Only for the timer on a whole CPU. */
	u64 not_idles;		/* the unreported events that tasks other than idle have caused */
	u64 idle_events;	/* with @idle_time, the recent rate while the CPU stays idle */
	u64 idle_time;

	/* Since the rate was last estimated. */
	u64 window_events;
	u64 window_time;

	/* The position and the time that the fields above have been brought up to. */
	u64 position;
	u64 time;

	u32 jitter;
};

/* The first period or interval begins with the call. A new pace is all zeros. */
void chainpmu_pace_set_period(struct chainpmu_pace *pace, u64 period);
void chainpmu_pace_set_frequency(struct chainpmu_pace *pace, u64 hertz);

/* For a new task. However short it is, its chance of a sample is then in step with its time. */
void chainpmu_pace_start_at_random(struct chainpmu_pace *pace, u32 seed);

/* Takes on events that were counted elsewhere, and had no sample there. */
static inline void chainpmu_pace_adopt(struct chainpmu_pace *pace, u64 events)
{
	pace->unreported += events;
	pace->events_left -= (s64)events;
}

/* The event starts to count from here. */
static inline void chainpmu_pace_resume(struct chainpmu_pace *pace, u64 position, u64 now)
{
	pace->position = position;
	pace->time = now;
}

static inline void chainpmu_pace_advance(struct chainpmu_pace *pace, u64 position, u64 now)
{
	u64 events = position - pace->position;
	/* A clock that takes no lock can step back a little. */
	u64 elapsed = now > pace->time ? now - pace->time : 0;

	chainpmu_pace_adopt(pace, events);
	pace->time_left -= (s64)elapsed;
	pace->window_events += events;
	pace->window_time += elapsed;
	chainpmu_pace_resume(pace, position, now);
}

static inline u64 chainpmu_pace_deadline(const struct chainpmu_pace *pace)
{
	return pace->time + (pace->time_left > 0 ? (u64)pace->time_left : 0);
}

/* These work out which samples are due, and set the next goal. */
void chainpmu_pace_overflowed(struct chainpmu_pace *pace);
void chainpmu_pace_timer_expired(struct chainpmu_pace *pace);

/* If the timer has found the idle task, call this first. @others_ran since its last expiry. */
void chainpmu_pace_found_idle(struct chainpmu_pace *pace, bool others_ran);

/* So many periods behind, as with a period of 1, samples cannot catch up one by one. */
#define CHAINPMU_MOST_SAMPLES_DUE	1024

/* What has been counted of the fixed period that is under way. */
static inline u64 chainpmu_pace_progress(const struct chainpmu_pace *pace)
{
	return pace->interval ? 0 : pace->period - (u64)pace->events_left;
}

/* The weight of the next sample that is due, or 0. With @takes_all, of all together. */
static inline u64 chainpmu_pace_weight(const struct chainpmu_pace *pace, bool takes_all)
{
	u64 later = takes_all || pace->samples_due > CHAINPMU_MOST_SAMPLES_DUE ?
			0 : (pace->samples_due - 1) * pace->period;

	return pace->samples_due ? pace->unreported - chainpmu_pace_progress(pace) - later : 0;
}

/* The same for a sample of the idle task, which leaves other tasks' events for them. */
u64 chainpmu_pace_idle_weight(const struct chainpmu_pace *pace);

/* A sample has been written. Without this call it stays due, and its weight goes on growing. */
static inline void chainpmu_pace_reported(struct chainpmu_pace *pace, u64 weight)
{
	pace->unreported -= weight;
	pace->samples_due = pace->interval ? 0 :
			    (pace->unreported - chainpmu_pace_progress(pace)) / pace->period;
	if (pace->not_idles > pace->unreported)
		pace->not_idles = pace->unreported;
	pace->overdue = 0;
	pace->is_new_task = false;
}

/*
 * A sample is still due, as when the timer has found a level that the event excludes. To wait for
 * the next goal would move the events of code that makes system calls to whatever follows it.
 */
void chainpmu_pace_try_again_soon(struct chainpmu_pace *pace);

/* Brings the next overflow nearer if an event with a frequency has slowed down, and says so. */
bool chainpmu_pace_review(struct chainpmu_pace *pace);

/* The budget bounds sampling's share of a CPU: the core's own throttling is not for modules. */

/* As kernel.perf_event_max_sample_rate and perf_cpu_time_max_percent are by default. */
#define CHAINPMU_LEAST_GAP_NS		10000ULL
#define CHAINPMU_PAUSE_PER_WORK		3

/* A virtual CPU that was descheduled inside an interrupt owes no long pause for it. */
#define CHAINPMU_LONGEST_PAUSE_NS	20000000ULL

/* Overflows come unevenly, so this much of an unused allowance is kept. */
#define CHAINPMU_BURST_NS		1000000ULL

/* The time, from its start, that an interrupt of this length uses up. */
static inline u64 chainpmu_budget_charge(u64 length)
{
	u64 pause = length * CHAINPMU_PAUSE_PER_WORK;
	u64 charge = length +
		     (pause < CHAINPMU_LONGEST_PAUSE_NS ? pause : CHAINPMU_LONGEST_PAUSE_NS);

	return charge > CHAINPMU_LEAST_GAP_NS ? charge : CHAINPMU_LEAST_GAP_NS;
}

/* Accounts for an overflow interrupt. Returns until when to mask it, or 0 to go on. */
static inline u64 chainpmu_budget_spend(u64 *spent_until, u64 start, u64 length)
{
	if (*spent_until + CHAINPMU_BURST_NS < start)
		*spent_until = start - CHAINPMU_BURST_NS;
	*spent_until += chainpmu_budget_charge(length);

	/* Ending a pause costs an interrupt too, so the pause also earns the next burst. */
	return *spent_until > start + length ? *spent_until + CHAINPMU_BURST_NS / 2 : 0;
}

#endif /* CHAINPMU_CORE_PACE_H */
