// SPDX-License-Identifier: GPL-2.0

#include "pace.h"

#define SECOND_NS		1000000000ULL
#define LONGEST_PERIOD		(~0ULL >> 2)

/* With a fixed period, the timer first learns the rate, and then never trusts it for long. */
#define FIRST_WAIT_NS		100000
#define TRUSTED_NS		1000000ULL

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

void chainpmu_pace_set_period(struct chainpmu_pace *pace, u64 period)
{
	pace->period = period;
	pace->interval = 0;
	pace->events_left = (s64)period;
	pace->time_left = FIRST_WAIT_NS;
	restart_window(pace);
}

void chainpmu_pace_set_frequency(struct chainpmu_pace *pace, u64 hertz)
{
	/* The first overflows come at once, and tell the rate. */
	chainpmu_pace_set_period(pace, 1);
	pace->interval = within(SECOND_NS / hertz, CHAINPMU_LEAST_GAP_NS, SECOND_NS);
	pace->time_left = (s64)pace->interval;
}

u64 chainpmu_pace_overflowed(struct chainpmu_pace *pace)
{
	u64 skid = 0;

	/* A long period takes several overflows. */
	if (pace->events_left > 0)
		return 0;

	if (pace->interval)
		estimate_period(pace);
	else
		skid = (u64)-pace->events_left % pace->period;

	/* The skid belongs to the next period, so that fixed periods stay whole. */
	pace->events_left = (s64)(pace->period - skid);
	return pace->unreported - skid;
}

static u64 interval_ended(struct chainpmu_pace *pace)
{
	s64 wait = (s64)(pace->interval - pace->interval / 16 + jitter(pace, pace->interval));

	/* The next interval makes up for a late timer, but not for one that was missed. */
	pace->time_left = pace->time_left + wait > wait / 2 ? pace->time_left + wait : wait;
	estimate_period(pace);
	pace->events_left = (s64)pace->period;
	return pace->unreported;
}

u64 chainpmu_pace_timer_expired(struct chainpmu_pace *pace)
{
	u64 weight = 0, wait;

	if (pace->interval)
		return interval_ended(pace);

	if (pace->events_left <= 0) {
		weight = pace->unreported;
		pace->events_left = (s64)pace->period;
	}

	wait = within((u64)pace->events_left / MOST_EVENTS_PER_NS, TRUSTED_NS, SECOND_NS);
	if (pace->window_events)
		wait = within(scale((u64)pace->events_left, pace->window_time, pace->window_events),
			      CHAINPMU_LEAST_GAP_NS, wait);
	/* The jitter errs on the late side, so that one expiry is usually enough. */
	pace->time_left = (s64)(wait + jitter(pace, wait));
	restart_window(pace);
	return weight;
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
