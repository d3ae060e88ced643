// SPDX-License-Identifier: GPL-2.0
/* Groups, and more events than counters. Nothing else may be using the event counters. */

#include "event_fixture.h"

TEST_F(event, fills_the_pmu_and_is_refused_past_that)
{
	unsigned int count = events_that_fit(self->cpu, variant->is_long);
	int fds[MAX_COUNTERS] = { NO_GROUP };
	__u64 expected;

	for (unsigned int i = 0; i < count; i++)
		fds[i] = open_event(self->attr, THIS_TASK, self->cpu, fds[0]);
	EXPECT_EQ(-EINVAL, try_open(self->attr, THIS_TASK, self->cpu, fds[0], 0));

	expected = count_loop(1000);
	for (unsigned int i = 0; i < count; i++)
		EXPECT_TRUE(count_is(expected, read_count(fds[i])));
}

TEST_F(event, members_start_and_stop_together)
{
	REQUIRE(groups_can_be_simultaneous(self->cpu), "group-pause");
	REQUIRE_COUNTERS(2 * counters_per_event(variant->is_long));
	EXPECT_EQ(0, group_skew(self->attr, self->cpu));
}

TEST_F(event, reads_as_one_under_a_software_leader)
{
	struct perf_event_attr clock = software_event(PERF_COUNT_SW_TASK_CLOCK);
	struct {
		__u64 members, values[3];
	} result;
	__u64 expected;
	int leader;

	REQUIRE_COUNTERS(2 * counters_per_event(variant->is_long));
	clock.read_format = PERF_FORMAT_GROUP;
	leader = open_event(clock, THIS_TASK, ANY_CPU, NO_GROUP);
	open_event(self->attr, THIS_TASK, ANY_CPU, leader);
	open_event(self->attr, THIS_TASK, ANY_CPU, leader);

	expected = count_loop(1000);
	ASSERT_EQ(sizeof(result), read(leader, &result, sizeof(result)));
	EXPECT_TRUE(count_is(expected, result.values[1]));
	EXPECT_TRUE(count_is(expected, result.values[2]));
}

TEST_F(event, leader_counts_on_when_a_member_is_closed)
{
	int leader, member;

	REQUIRE_COUNTERS(2 * counters_per_event(variant->is_long));
	leader = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	member = open_event(self->attr, THIS_TASK, ANY_CPU, leader);

	control(leader, PERF_EVENT_IOC_ENABLE);
	close(member);
	spin(1000);
	EXPECT_TRUE(counts_iterations(1000, read_count(leader)));
}

TEST_F(event, member_counts_on_when_the_leader_is_closed)
{
	int leader, member;

	REQUIRE_COUNTERS(2 * counters_per_event(variant->is_long));
	leader = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	member = open_event(self->attr, THIS_TASK, ANY_CPU, leader);

	control(leader, PERF_EVENT_IOC_ENABLE);
	close(leader);
	/* The perf core may leave the orphan off the PMU until the next context switch. */
	usleep(1000);
	spin(1000);
	EXPECT_TRUE(counts_iterations(1000, read_count(member)));
}

TEST_F(event, extra_events_multiplex_with_true_times)
{
	unsigned int fit = events_that_fit(self->cpu, variant->is_long);
	__u64 iterations = iterations_lasting(2000), expected, total = 0;
	int fds[2 * MAX_COUNTERS];

	for (unsigned int i = 0; i < 2 * fit; i++)
		fds[i] = open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP);
	expected = count_loop(iterations);

	for (unsigned int i = 0; i < 2 * fit; i++) {
		struct reading reading = read_event(fds[i]);
		double running_share = (double)reading.running / reading.enabled;
		double counted_share = (double)reading.count / expected;

		EXPECT_TRUE(running_share > 0.4 && running_share < 0.6 &&
			    counted_share > 0.95 * running_share &&
			    counted_share < 1.05 * running_share)
			TH_LOG("ran for %f and counted %f", running_share, counted_share);
		total += reading.count;
	}
	/* No counter was ever idle in user mode, and no instruction was lost in a handover. */
	EXPECT_TRUE(count_is(fit * expected, total));
}

TEST_F(event, pinned_event_is_never_rotated_out)
{
	unsigned int fit = events_that_fit(self->cpu, variant->is_long);
	__u64 iterations = iterations_lasting(200), expected;
	struct reading reading;
	int pinned;

	for (unsigned int i = 0; i < fit; i++)
		open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP);
	self->attr.pinned = 1;
	pinned = open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP);

	expected = count_loop(iterations);
	reading = read_event(pinned);
	EXPECT_TRUE(count_is(expected, reading.count));
	EXPECT_EQ(reading.enabled, reading.running);
}

TEST_F(event, pinned_event_with_no_counter_reads_as_an_error)
{
	unsigned int fit = events_that_fit(self->cpu, variant->is_long);
	struct reading reading;
	int fd = -1;

	self->attr.pinned = 1;
	self->attr.disabled = 0;
	for (unsigned int i = 0; i <= fit; i++)
		fd = open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP);
	EXPECT_EQ(0, read(fd, &reading, sizeof(reading)));
}

/*
 * Long cycles, short cycles and a long event among as many singles as can fit,
 * which they do only if long cycles get the cycle counter and no pair is broken.
 */
TEST(full_group_fits_in_any_order)
{
	const struct perf_event_attr special[] = {
		user_event(CPU_CYCLES, true),
		user_event(CPU_CYCLES, false),
		user_event(INST_RETIRED, true),
	};
	const struct perf_event_attr single = user_event(INST_RETIRED, false);
	int cpu = stay_on_this_cpu();
	unsigned int size = counters_held_by(cpu, "free") + 2 - counters_per_event(true);
	/* Each special member goes first, second, in the middle and last. */
	const unsigned int places[] = { 0, 1, size / 2, size - 1 };

	REQUIRE(cycle_counter_is_free(cpu), "cycle-counter");
	REQUIRE_COUNTERS(1 + counters_per_event(true));
	for (unsigned int order = 0; order < 4 * 4 * 4; order++) {
		struct perf_event_attr members[MAX_COUNTERS];
		int fds[MAX_COUNTERS] = { NO_GROUP };
		unsigned int taken = 0;
		__u64 expected;

		for (unsigned int i = 0; i < size; i++)
			members[i] = single;
		for (unsigned int i = 0; i < ARRAY_SIZE(special); i++) {
			members[places[order >> 2 * i & 3]] = special[i];
			taken |= 1U << places[order >> 2 * i & 3];
		}
		if (__builtin_popcount(taken) != ARRAY_SIZE(special))
			continue;

		for (unsigned int i = 0; i < size; i++)
			fds[i] = open_event(members[i], THIS_TASK, cpu, fds[0]);
		ASSERT_EQ(-EINVAL, try_open(single, THIS_TASK, cpu, fds[0], 0));

		expected = count_loop(100);
		for (unsigned int i = size; i-- > 0; close(fds[i])) {
			ASSERT_LT(0, read_count(fds[i]));
			if (members[i].config == INST_RETIRED)
				ASSERT_TRUE(count_is(expected, read_count(fds[i])));
		}
	}
}

TEST_HARNESS_MAIN
