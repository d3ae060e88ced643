// SPDX-License-Identifier: GPL-2.0
/* Our own samples do what the perf core does on an overflow: BPF programs, and sigtrap. */

#include <signal.h>
#include <stdatomic.h>

#include "program.h"
#include "ring.h"
#include "selftest.h"

#define ITERATIONS	iterations_lasting(200)
#define SI_CODE_PERF	6

FIXTURE(hook) {
	int cpu;
	__u64 period;			/* a millisecond's instructions */
	struct perf_event_attr attr;	/* user-mode instructions */
};

FIXTURE_VARIANT(hook) {
	bool has_frequency;
};

FIXTURE_VARIANT_ADD(hook, period) { .has_frequency = false };
FIXTURE_VARIANT_ADD(hook, frequency) { .has_frequency = true };

FIXTURE_SETUP(hook)
{
	struct perf_event_attr attr = user_event(INST_RETIRED, true);

	self->cpu = stay_on_this_cpu();
	REQUIRE(!view_sampling(self->cpu).by_in_tree, "own-sampler");
	self->period = iterations_lasting(1) * LOOP_LENGTH;
	self->attr = variant->has_frequency ? with_frequency(attr, 1000) :
					      with_period(attr, self->period);
}

FIXTURE_TEARDOWN(hook) {}

TEST_F(hook, program_sees_each_sample_and_the_count_stays_exact)
{
	struct ring ring = open_ring(self->attr, THIS_TASK, ANY_CPU);
	struct summary summary;
	__u64 expected;
	int map;

	REQUIRE(kernel_has_bpf(), "bpf");
	map = attach_program(ring.fd, true);
	expected = count_loop(ITERATIONS);

	summary = summarize(&ring);
	EXPECT_TRUE(count_is(expected, read_count(ring.fd)));
	EXPECT_EQ(summary.samples, read_tally(map).runs);
	EXPECT_EQ(summary.weight, read_tally(map).weight);
	EXPECT_TRUE(count_is_between(expected - expected / 8, expected, summary.weight));
}

TEST_F(hook, program_can_drop_samples)
{
	struct ring ring = open_ring(self->attr, THIS_TASK, ANY_CPU);
	int map;

	REQUIRE(kernel_has_bpf(), "bpf");
	map = attach_program(ring.fd, false);
	count_loop(ITERATIONS);
	EXPECT_LE(10, read_tally(map).runs);
	EXPECT_EQ(0, summarize(&ring).samples);
}

/* With no ring and no fields in its samples, as profilers have it. */
TEST_F(hook, program_is_inherited_and_told_the_weights)
{
	pid_t child;
	int fd, map;

	REQUIRE(kernel_has_bpf(), "bpf");
	self->attr.inherit = 1;
	fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	map = attach_program(fd, false);
	control(fd, PERF_EVENT_IOC_ENABLE);
	child = fork();
	if (!child) {
		spin(ITERATIONS);
		_exit(0);
	}
	reap(child);
	control(fd, PERF_EVENT_IOC_DISABLE);

	EXPECT_TRUE(count_is_between(200 * self->period, 201 * self->period - 1, read_count(fd)));
	EXPECT_LE(175 * self->period, read_tally(map).weight);
	EXPECT_GE(read_count(fd), read_tally(map).weight);
}

static atomic_uint traps;

static void count_trap(int number, siginfo_t *info, void *context)
{
	traps += info->si_code == SI_CODE_PERF;
}

static struct perf_event_attr trapping(struct perf_event_attr attr)
{
	attr.sigtrap = 1;
	attr.remove_on_exec = 1;
	return attr;
}

TEST_F(hook, sigtrap_comes_with_each_sample)
{
	struct sigaction action = { .sa_sigaction = count_trap, .sa_flags = SA_SIGINFO };
	struct perf_event_attr clock = trapping(software_event(PERF_COUNT_SW_TASK_CLOCK));
	struct ring ring;
	__u64 expected;

	REQUIRE(try_open(clock, THIS_TASK, ANY_CPU, NO_GROUP, 0) >= 0, "sigtrap");
	ASSERT_EQ(0, sigaction(SIGTRAP, &action, NULL));
	ring = open_ring(trapping(self->attr), THIS_TASK, ANY_CPU);
	expected = count_loop(ITERATIONS);

	EXPECT_LE(10, (unsigned int)traps);
	EXPECT_EQ(summarize(&ring).samples, (unsigned int)traps);
	/* The handler is counted too. */
	EXPECT_TRUE(count_is_between(expected + 1, expected + 100 * traps - 1,
				     read_count(ring.fd)));
}

TEST_HARNESS_MAIN
