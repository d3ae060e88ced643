// SPDX-License-Identifier: GPL-2.0

#include "pace.h"

#define SECOND_NS		1000000000ULL
#define LONGEST_PERIOD		(~0ULL >> 2)

/* With a fixed period, the timer first learns the rate, and then never trusts it for long. */
#define FIRST_WAIT_NS		100000
#define TRUSTED_NS		1000000ULL
#define LIKELY_EVENTS_PER_NS	4

/* No event is this fast: see CHAINPMU_FOLD_INTERVAL_MS. */
#define MOST_EVENTS_PER_NS	128

/* An event with a frequency has slowed down if this many samples are overdue. */
#define OVERDUE_INTERVALS	4

static u64 within(u64 value, u64 least, u64 most)
{
	if (value < least)
		return least;
	return value < most ? value : most;
}

/* value * times / per, with fewer significant bits where the product would not fit. */
static u64 scale(u64 value, u64 times, u64 per)
{
	u64 product;

	while (__builtin_mul_overflow(value, times, &product)) {
		if (value > times)
			value /= 2;
		else
			times /= 2;
		per /= 2;
	}
	return product / (per ? per : 1);
}

/* Up to an eighth of @time. A steady timer could keep step with a loop, and miss parts of it. */
static u64 jitter(struct chainpmu_pace *pace, u64 time)
{
	pace->jitter = pace->jitter * 1664525U + 1013904223U;
	return time * (pace->jitter >> 16) >> 19;
}

static void restart_window(struct chainpmu_pace *pace)
{
	pace->window_events = 0;
	pace->window_time = 0;
}

static void estimate_period(struct chainpmu_pace *pace)
{
	pace->period = within(scale(pace->window_events, pace->interval, pace->window_time), 1,
			      LONGEST_PERIOD);
	restart_window(pace);
}

static u64 first_wait(u64 events)
{
	return within(events / LIKELY_EVENTS_PER_NS, CHAINPMU_LEAST_GAP_NS, FIRST_WAIT_NS);
}

void chainpmu_pace_set_period(struct chainpmu_pace *pace, u64 period)
{
	pace->period = period;
	pace->interval = 0;
	pace->events_left = (s64)period;
	pace->time_left = (s64)first_wait(period);
	pace->samples_due = 0;
	restart_window(pace);
}

void chainpmu_pace_set_frequency(struct chainpmu_pace *pace, u64 hertz)
{
	/* The first overflows come at once, and tell the rate. */
	chainpmu_pace_set_period(pace, 1);
	pace->interval = within(SECOND_NS / hertz, CHAINPMU_LEAST_GAP_NS, SECOND_NS);
	pace->time_left = (s64)pace->interval;
}

void chainpmu_pace_start_at_random(struct chainpmu_pace *pace, u32 seed)
{
	pace->jitter = seed;
	pace->is_new_task = true;
	if (pace->interval)
		pace->time_left = (s64)(8 * jitter(pace, pace->interval));
}

/* What has come after the end of a period belongs to the next, so that periods stay whole. */
static void close_periods(struct chainpmu_pace *pace)
{
	u64 beyond = (u64)-pace->events_left;

	if (pace->events_left > 0)
		return;

	pace->samples_due += beyond / pace->period + 1;
	pace->events_left = (s64)(pace->period - beyond % pace->period);
}

static void close_interval(struct chainpmu_pace *pace)
{
	estimate_period(pace);
	pace->events_left = (s64)pace->period;
	pace->samples_due = 1;
}

void chainpmu_pace_overflowed(struct chainpmu_pace *pace)
{
	/* A long period takes several overflows. */
	if (!pace->interval || pace->events_left > 0) {
		close_periods(pace);
		return;
	}

	/* Until the moment that was drawn for a new task's first sample, only learn the rate. */
	if (pace->is_new_task && pace->time_left > (s64)pace->interval / 16) {
		estimate_period(pace);
		pace->events_left = 1 + (s64)scale(pace->period, (u64)pace->time_left,
						   pace->interval);
		return;
	}
	close_interval(pace);
}

static void start_next_interval(struct chainpmu_pace *pace)
{
	s64 wait = (s64)(pace->interval - pace->interval / 16 + jitter(pace, pace->interval));

	/* The next interval makes up for a late timer, but not for one that was missed. */
	pace->time_left = pace->time_left + wait > wait / 2 ? pace->time_left + wait : wait;
}

void chainpmu_pace_timer_expired(struct chainpmu_pace *pace)
{
	u64 wait;

	if (pace->interval) {
		close_interval(pace);
		start_next_interval(pace);
		return;
	}

	close_periods(pace);
	/* A short window, as of a system call, says little about the rate that follows. */
	wait = within(4 * pace->window_time, first_wait((u64)pace->events_left), TRUSTED_NS);
	wait = within((u64)pace->events_left / MOST_EVENTS_PER_NS, wait, SECOND_NS);
	if (pace->window_events)
		wait = within(scale((u64)pace->events_left, pace->window_time, pace->window_events),
			      CHAINPMU_LEAST_GAP_NS, wait);
	/* The jitter errs on the late side, so that one expiry is usually enough. */
	pace->time_left = (s64)(wait + jitter(pace, wait));
	restart_window(pace);
}

/*
 * Most events stop while a core sleeps, but cycles may not. So the idle task is taken to have
 * caused them at the rate that it has when it runs alone.
 */
void chainpmu_pace_found_idle(struct chainpmu_pace *pace, bool others_ran)
{
	u64 idles;

	if (!others_ran) {
		pace->idle_events = pace->idle_events / 2 + pace->window_events;
		pace->idle_time = pace->idle_time / 2 + pace->window_time;
		return;
	}

	idles = scale(pace->idle_events, pace->window_time, pace->idle_time);
	if (idles < pace->window_events)
		pace->not_idles = within(pace->not_idles + pace->window_events - idles, 0,
					 pace->unreported);
}

u64 chainpmu_pace_idle_weight(const struct chainpmu_pace *pace)
{
	u64 weight = chainpmu_pace_weight(pace, false), idles = pace->unreported - pace->not_idles;

	if (weight <= idles)
		return weight;
	return pace->interval ? idles : idles - idles % pace->period;
}

void chainpmu_pace_try_again_soon(struct chainpmu_pace *pace)
{
	/* Ever less often, since the task may stay where it is for long. */
	u64 wait = within(pace->overdue / 16, CHAINPMU_LEAST_GAP_NS + pace->interval / 8,
			  SECOND_NS);

	wait += 4 * jitter(pace, wait);
	if (!pace->unreported || (s64)wait >= pace->time_left)
		return;

	pace->overdue += wait;
	pace->time_left = (s64)wait;
}

bool chainpmu_pace_review(struct chainpmu_pace *pace)
{
	if (!pace->interval || pace->window_time < pace->interval * OVERDUE_INTERVALS)
		return false;

	estimate_period(pace);
	if (pace->events_left <= (s64)pace->period)
		return false;

	pace->events_left = (s64)pace->period;
	return true;
}
