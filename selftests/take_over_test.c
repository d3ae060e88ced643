// SPDX-License-Identifier: GPL-2.0
/* Generic events come to chainpmu if the in-tree driver cannot serve them, and chainpmu can. */

#include <sys/ioctl.h>

#include "ring.h"
#include "selftest.h"

FIXTURE(take_over) {
	int cpu;
	struct perf_event_attr attr;	/* user-mode instructions */
};

FIXTURE_VARIANT(take_over) {
	unsigned int type, config;
};

FIXTURE_VARIANT_ADD(take_over, generic) { PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS };
FIXTURE_VARIANT_ADD(take_over, raw) { PERF_TYPE_RAW, INST_RETIRED };

FIXTURE_SETUP(take_over)
{
	int cpus[2];

	/* The module learns that the in-tree driver lacks a CPU when that first comes online. */
	bring_up_two_cpus(cpus);
	restore_settings();
	REQUIRE(CAP("take_over"), "take-over");
	/* The in-tree driver has this one on every board. */
	self->cpu = 0;
	move_to_cpu(self->cpu);
	self->attr = raw_user_event(variant->config);
	self->attr.type = variant->type;
}

FIXTURE_TEARDOWN(take_over)
{
	restore_settings();
}

TEST_F(take_over, task_is_counted_on_every_cpu)
{
	int fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP), cpus[2];
	__u64 expected = 0;

	REQUIRE_TWO_CPUS(cpus);
	for (int which = 0; which < 2; which++) {
		run_alone_on(cpus, which);
		expected += count_loop(1000);
	}
	EXPECT_TRUE(count_is(expected, read_count(fd)));
}

TEST_F(take_over, so_it_is_by_the_in_tree_drivers_name)
{
	int cpus[2], fd;
	__u64 expected = 0;

	REQUIRE(takes_generic_events(), "missing-cpus");
	REQUIRE_TWO_CPUS(cpus);
	fd = open_event(in_tree_event(INST_RETIRED, self->cpu), THIS_TASK, ANY_CPU, NO_GROUP);
	for (int which = 0; which < 2; which++) {
		run_alone_on(cpus, which);
		expected += count_loop(1000);
	}
	EXPECT_TRUE(count_is(expected, read_count(fd)));
}

TEST_F(take_over, a_count_on_a_cpu_that_the_in_tree_driver_has_stays_there)
{
	control(open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP), PERF_EVENT_IOC_ENABLE);
	EXPECT_EQ(1, counters_held_by(self->cpu, "in-tree"));
}

TEST_F(take_over, child_inherits_it)
{
	int fd;

	self->attr.inherit = 1;
	self->attr.enable_on_exec = 1;
	fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	run_known_program(NULL);
	EXPECT_TRUE(count_is(KNOWN_PROGRAM_INSTRUCTIONS, read_count(fd)));
}

/* As plain "perf record" asks. */
TEST_F(take_over, samples_come_even_if_they_should_be_precise)
{
	__u64 period = iterations_lasting(1) * LOOP_LENGTH, expected;
	struct ring ring;

	self->attr.precise_ip = 3;
	ring = open_ring(with_period(self->attr, period), THIS_TASK, ANY_CPU);
	expected = count_loop(100 * period / LOOP_LENGTH);
	EXPECT_TRUE(count_is_between(expected - 20 * period, expected, summarize(&ring).weight));
}

TEST_F(take_over, follows_a_leader_of_the_in_tree_driver)
{
	int leader = open_event(in_tree_event(INST_RETIRED, self->cpu), THIS_TASK, self->cpu,
				NO_GROUP);
	int member = open_event(self->attr, THIS_TASK, self->cpu, leader);
	__u64 expected = count_loop(1000);

	EXPECT_TRUE(count_is(expected, read_count(member)));
	control(member, PERF_EVENT_IOC_ENABLE);
	control(leader, PERF_EVENT_IOC_ENABLE);
	EXPECT_EQ(2, counters_held_by(self->cpu, "in-tree"));
}

/* We reserve this bit, and the in-tree driver ignores it. */
TEST_F(take_over, what_we_refuse_is_still_counted)
{
	__u64 expected;
	int fd;

	self->attr.config2 = 1ULL << 63;
	fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	expected = count_loop(1000);
	EXPECT_TRUE(count_is(expected, read_count(fd)));
	control(fd, PERF_EVENT_IOC_ENABLE);
	EXPECT_EQ(1, counters_held_by(self->cpu, "in-tree"));
}

TEST_F(take_over, branch_stack_gets_the_in_tree_drivers_answer)
{
	struct perf_event_attr theirs = in_tree_event(INST_RETIRED, self->cpu);
	int answer, fd;

	self->attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	self->attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	theirs.sample_type = self->attr.sample_type;
	theirs.branch_sample_type = self->attr.branch_sample_type;

	answer = try_open(theirs, THIS_TASK, self->cpu, NO_GROUP, 0);
	fd = try_open(self->attr, THIS_TASK, self->cpu, NO_GROUP, 0);
	EXPECT_EQ(answer < 0 ? answer : 0, fd < 0 ? fd : 0);
}

/* The core gives EINVAL if the types differ, and otherwise finds nothing that it can modify. */
TEST_F(take_over, an_event_keeps_the_type_that_it_was_opened_with)
{
	int fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);

	EXPECT_EQ(-1, ioctl(fd, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &self->attr));
	EXPECT_EQ(EOPNOTSUPP, errno);
}

TEST_F(take_over, a_child_inherits_an_event_of_ours)
{
	pid_t child;

	self->attr.inherit = 1;
	self->attr.disabled = 0;
	open_event(with_period(self->attr, WRAP), THIS_TASK, ANY_CPU, NO_GROUP);
	/* An event that is not inherited keeps the core from swapping the two contexts. */
	open_event(software_event(PERF_COUNT_SW_DUMMY), THIS_TASK, ANY_CPU, NO_GROUP);
	child = fork();
	if (!child)
		_exit(counters_held_by(self->cpu, CHAINPMU_NAME) != 1);
	reap(child);
}

TEST_HARNESS_MAIN
