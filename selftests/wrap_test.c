// SPDX-License-Identifier: GPL-2.0
/* Counts past 2^32, by each of the three ways to 64 bits. */

#include "event_fixture.h"

#define TIMEOUT_SECONDS		300

/* Two counts of cycles drift apart on an emulator that follows a real clock. */
#define CYCLES_TOLERANCE	(WRAP / 64)

static __u64 distance(__u64 a, __u64 b)
{
	return a > b ? a - b : b - a;
}

TEST_F_TIMEOUT(event, three_wraps_unread_have_zero_error, TIMEOUT_SECONDS)
{
	int fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	__u64 expected = count_loop(THREE_WRAPS / LOOP_LENGTH);

	EXPECT_TRUE(count_is(expected, read_count(fd)));
}

/* CPU-wide, because a task's pair starts afresh at each context switch. */
TEST_F_TIMEOUT(event, reads_around_each_wrap_never_go_back_or_jump, TIMEOUT_SECONDS)
{
	int fd = open_event(self->attr, ANY_TASK, self->cpu, NO_GROUP);
	__u64 last = 0;

	control(fd, PERF_EVENT_IOC_ENABLE);
	while (last < THREE_WRAPS) {
		__u64 iterations = stride_from(last);
		__u64 count;

		spin(iterations);
		count = read_count(fd);
		ASSERT_LT(last, count);
		ASSERT_TRUE(count_is_at_least(iterations * LOOP_LENGTH, count - last));
		ASSERT_GT(last + iterations * LOOP_LENGTH + WRAP / 4, count);
		last = count;
	}
}

TEST_F_TIMEOUT(event, cycles_follow_the_cycle_counter, TIMEOUT_SECONDS)
{
	struct perf_event_attr attr = unfiltered(user_event(CPU_CYCLES, variant->is_long));
	int reference, tested;

	REQUIRE(cycle_counter_is_free(self->cpu), "cycle-counter");
	reference = open_event(attr, ANY_TASK, self->cpu, NO_GROUP);
	tested = open_event(attr, ANY_TASK, self->cpu, reference);
	control(reference, PERF_EVENT_IOC_ENABLE);
	ASSERT_FALSE(cycle_counter_is_free(self->cpu));

	while (read_count(reference) < THREE_WRAPS) {
		/* The timer has to wake an idle CPU too, where cycles go on while it is idle. */
		usleep(100000);
		spin(WRAP / 16 / LOOP_LENGTH);
		/* A hypervisor may stop carrying a pair of cycles, but reads make up for that. */
		if (variant->is_long && CAP("chaining"))
			read_count(tested);
	}

	control(reference, PERF_EVENT_IOC_DISABLE);
	EXPECT_GE(CYCLES_TOLERANCE, distance(read_count(reference), read_count(tested)));
}

FIXTURE(way) {
	int cpu;
	struct counter_view counters[MAX_COUNTERS];
};

FIXTURE_SETUP(way)
{
	self->cpu = stay_on_this_cpu();
	/* Lets the timer of an earlier test lapse. */
	usleep(100000);
}

FIXTURE_TEARDOWN(way) {}

TEST_F_TIMEOUT(way, pair_carries_into_its_odd_half, TIMEOUT_SECONDS)
{
	int pair, single, even;

	REQUIRE(CAP("chaining"), "chaining");
	REQUIRE_COUNTERS(3);
	pair = open_event(user_event(INST_RETIRED, true), ANY_TASK, self->cpu, NO_GROUP);
	single = open_event(user_event(INST_RETIRED, false), ANY_TASK, self->cpu, pair);

	control(pair, PERF_EVENT_IOC_ENABLE);
	spin(THREE_WRAPS / LOOP_LENGTH);
	view_counters(self->cpu, self->counters);
	control(pair, PERF_EVENT_IOC_DISABLE);

	even = find_role(self->counters, "pair-low");
	ASSERT_LE(0, even);
	TH_LOG("counters %d and %d: the odd half reads %llu, the count is %llu", even, even + 1,
	       self->counters[even + 1].value, read_count(pair));
	EXPECT_EQ(0, even % 2);
	EXPECT_STREQ("pair-high", self->counters[even + 1].role);
	EXPECT_EQ(CHAIN, self->counters[even + 1].type & CHAINPMU_MAX(CHAINPMU_EVENT));
	EXPECT_LE(3, self->counters[even + 1].value);
	EXPECT_EQ(read_count(pair) / WRAP, self->counters[even + 1].value);
	EXPECT_EQ(read_count(single), read_count(pair));
}

TEST_F(way, long_takes_the_best_that_there_is)
{
	const char *best = CAP("counter_width") == 64 ? "native" :
			   CAP("chaining") ? "pair-low" : "widened";
	int fd = open_event(user_event(INST_RETIRED, true), ANY_TASK, self->cpu, NO_GROUP);

	control(fd, PERF_EVENT_IOC_ENABLE);
	view_counters(self->cpu, self->counters);
	ASSERT_LE(0, find_role(self->counters, best));

	/* An event that takes the last counter arms the timer too, to lend that counter out. */
	REQUIRE_COUNTERS(counters_per_event(true) + 1);
	EXPECT_EQ(!strcmp(best, "widened"), view_cpu(self->cpu).timer_armed);
}

TEST_F(way, cycle_counter_needs_no_timer)
{
	int fd = open_event(user_event(CPU_CYCLES, false), ANY_TASK, self->cpu, NO_GROUP);

	REQUIRE(cycle_counter_is_free(self->cpu), "cycle-counter");
	control(fd, PERF_EVENT_IOC_ENABLE);
	view_counters(self->cpu, self->counters);
	EXPECT_EQ(CYCLE_COUNTER, find_role(self->counters, "native"));
	EXPECT_FALSE(view_cpu(self->cpu).timer_armed);
}

TEST_F(way, timer_lapses_after_the_last_widened_event)
{
	int fd = open_event(user_event(INST_RETIRED, false), ANY_TASK, self->cpu, NO_GROUP);

	REQUIRE(CAP("counter_width") == 32, "32-bit-counters");
	control(fd, PERF_EVENT_IOC_ENABLE);
	usleep(100000);
	EXPECT_TRUE(view_cpu(self->cpu).timer_armed);

	control(fd, PERF_EVENT_IOC_DISABLE);
	usleep(100000);
	EXPECT_FALSE(view_cpu(self->cpu).timer_armed);
}

TEST_HARNESS_MAIN
