// SPDX-License-Identifier: GPL-2.0
/* Counts survive power-down, migration and hotplug. Takes CPUs offline, and brings them back. */

#include "event_fixture.h"

TEST_F(event, cpu_wide_count_survives_power_down)
{
	int cpu_wide = open_event(self->attr, ANY_TASK, self->cpu, NO_GROUP);
	int own = open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP);
	unsigned long long before = power_downs(self->cpu);

	control(cpu_wide, PERF_EVENT_IOC_ENABLE);
	control(own, PERF_EVENT_IOC_ENABLE);
	for (int i = 0; i < 10; i++) {
		spin(10000);
		usleep(50000);
	}
	control(own, PERF_EVENT_IOC_DISABLE);
	control(cpu_wide, PERF_EVENT_IOC_DISABLE);

	ASSERT_EQ(10, read_count(own) / (10000 * LOOP_LENGTH));
	ASSERT_LE(read_count(own), read_count(cpu_wide));
	ASSERT_GT(read_count(own) + WRAP / 4, read_count(cpu_wide));
	REQUIRE(power_downs(self->cpu) > before, "power-down");
}

FIXTURE(hotplug) {
	int cpus[2];
};

FIXTURE_SETUP(hotplug)
{
	REQUIRE(bring_up_two_cpus(self->cpus), "hotplug");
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

	/* Each CPU goes down with its timer armed, and needs a new one for the last two rounds. */
	for (int round = 0; round < 4; round++) {
		run_alone_on(self->cpus, round % 2);
		expected += count_loop(round < 2 ? 1000 : (WRAP + WRAP / 8) / LOOP_LENGTH);
		ASSERT_EQ(expected, read_count(plain));
		ASSERT_EQ(expected, read_count(wide));
	}
}

TEST_F(hotplug, running_event_follows_its_task)
{
	struct reading reading;
	int fd;

	fd = open_event(user_event(INST_RETIRED, true), THIS_TASK, ANY_CPU, NO_GROUP);
	control(fd, PERF_EVENT_IOC_ENABLE);
	for (int move = 0; move < 10; move++) {
		move_to_cpu(self->cpus[move % 2]);
		spin(100000);
	}

	reading = read_event(fd);
	EXPECT_EQ(10, reading.count / (100000 * LOOP_LENGTH));
	EXPECT_EQ(reading.enabled, reading.running);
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
	EXPECT_LE(10000 * LOOP_LENGTH, counted);
	EXPECT_GT(WRAP / 2, counted);

	run_alone_on(self->cpus, 1);
	EXPECT_EQ(counted, read_count(fd));
	EXPECT_EQ(0, counters_held_by(self->cpus[1], CHAINPMU_NAME));
}

TEST_HARNESS_MAIN
