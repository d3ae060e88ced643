// SPDX-License-Identifier: GPL-2.0
/* Counts survive power-down, migration and hotplug. */

#include "event_fixture.h"

TEST_F(event, cpu_wide_count_survives_power_down)
{
	int cpu_wide = open_event(self->attr, ANY_TASK, self->cpu, NO_GROUP);
	int own = open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP);
	unsigned long long before = power_downs(self->cpu);
	const __u64 work = 10000 * LOOP_LENGTH;

	REQUIRE_COUNTERS(2 * counters_per_event(variant->is_long));
	control(cpu_wide, PERF_EVENT_IOC_ENABLE);
	control(own, PERF_EVENT_IOC_ENABLE);
	for (int i = 0; i < 10; i++) {
		spin(work / LOOP_LENGTH);
		usleep(50000);
	}
	control(own, PERF_EVENT_IOC_DISABLE);
	control(cpu_wide, PERF_EVENT_IOC_DISABLE);

	ASSERT_TRUE(count_is_between(10 * work, 11 * work - 1, read_count(own)));
	ASSERT_LE(read_count(own), read_count(cpu_wide));
	ASSERT_GT(read_count(own) + WRAP / 4, read_count(cpu_wide));
	REQUIRE(power_downs(self->cpu) > before, "power-down");
}

TEST_F(event, running_event_follows_its_task)
{
	const __u64 work = 100000 * LOOP_LENGTH;
	struct reading reading;
	int cpus[2], fd;

	REQUIRE_TWO_CPUS(cpus);
	fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	control(fd, PERF_EVENT_IOC_ENABLE);
	for (int move = 0; move < 10; move++) {
		move_to_cpu(cpus[move % 2]);
		spin(work / LOOP_LENGTH);
	}

	reading = read_event(fd);
	EXPECT_TRUE(count_is_between(10 * work, 11 * work - 1, reading.count));
	EXPECT_EQ(reading.enabled, reading.running);
}

FIXTURE(hotplug) {
	int cpus[2];
};

FIXTURE_SETUP(hotplug)
{
	REQUIRE_HOTPLUG(self->cpus);
}

FIXTURE_TEARDOWN(hotplug)
{
	restore_settings();
}

TEST_F_TIMEOUT(hotplug, task_count_is_exact_on_cpus_that_come_and_go, 300)
{
	int plain = open_event(user_event(INST_RETIRED, false), THIS_TASK, ANY_CPU, NO_GROUP);
	int wide = open_event(user_event(INST_RETIRED, true), THIS_TASK, ANY_CPU, NO_GROUP);
	__u64 expected = 0;

	REQUIRE_COUNTERS(1 + counters_per_event(true));
	/* Each CPU goes down with its timer armed, and needs a new one for the last two rounds. */
	for (int round = 0; round < 4; round++) {
		run_alone_on(self->cpus, round % 2);
		expected += count_loop(round < 2 ? 1000 : (WRAP + WRAP / 8) / LOOP_LENGTH);
		ASSERT_TRUE(count_is(expected, read_count(plain)));
		ASSERT_TRUE(count_is(expected, read_count(wide)));
	}
}

TEST_F(hotplug, cpu_wide_event_keeps_its_count_and_frees_its_counter)
{
	__u64 counted;
	int fd;

	fd = open_event(user_event(INST_RETIRED, false), ANY_TASK, self->cpus[1], NO_GROUP);
	control(fd, PERF_EVENT_IOC_ENABLE);
	move_to_cpu(self->cpus[1]);
	spin(10000);

	run_alone_on(self->cpus, 0);
	counted = read_count(fd);
	EXPECT_TRUE(count_is_at_least(10000 * LOOP_LENGTH, counted));
	EXPECT_GT(WRAP / 2, counted);

	run_alone_on(self->cpus, 1);
	EXPECT_EQ(counted, read_count(fd));
	EXPECT_EQ(0, counters_held_by(self->cpus[1], CHAINPMU_NAME));
}

TEST_HARNESS_MAIN
