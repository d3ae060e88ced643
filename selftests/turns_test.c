// SPDX-License-Identifier: GPL-2.0
/* Where counters are short, every event gets its turns, and its running time tells the truth. */

#include "event_fixture.h"

/* Long enough for some dozens of turns. */
#define WORK	iterations_lasting(500)

static unsigned int percent_running(struct reading reading)
{
	return 100 * reading.running / reading.enabled;
}

/* The loop counts evenly, so a count that is scaled by true times is the whole of it. */
static unsigned int percent_of_work(struct reading reading)
{
	double scaled = (double)reading.count * reading.enabled / reading.running;

	return 100 * scaled / (WORK * LOOP_LENGTH) + 0.5;
}

/* Two events more than fit count @children, one after the other. */
static void expect_even_turns(struct __test_metadata *_metadata, struct perf_event_attr attr,
			      unsigned int room, unsigned int children, int tolerance)
{
	unsigned int count = room + 2;
	__u64 iterations = WORK / children;
	int fds[MAX_COUNTERS + 2];

	attr.inherit = 1;
	attr.disabled = 0;
	for (unsigned int i = 0; i < count; i++)
		fds[i] = open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP);
	for (unsigned int i = 0; i < children; i++) {
		pid_t child = fork();

		if (!child) {
			spin(iterations);
			_exit(EXIT_SUCCESS);
		}
		reap(child);
	}

	for (unsigned int i = 0; i < count; i++) {
		int share = percent_running(read_event(fds[i]));

		TH_LOG("%d%%", share);
		EXPECT_GE(tolerance, abs(share - (int)(100 * room / count)));
	}
}

TEST_F_TIMEOUT(event, turns_are_even, 120)
{
	expect_even_turns(_metadata, self->attr, events_that_fit(self->cpu, variant->is_long), 1,
			  5);
}

/*
 * Each lives for about ten turns, and starts with the events in the same order. So some events
 * wait for two turns more than others. With turns of a whole tick, some would hardly count at all.
 */
TEST_F_TIMEOUT(event, turns_are_even_in_short_lived_tasks, 120)
{
	REQUIRE(board_has("own-rotation"), "own-rotation");
	/* Or the children would pass one context on, with its order. */
	open_event(user_event(CPU_CYCLES, false), THIS_TASK, ANY_CPU, NO_GROUP);
	expect_even_turns(_metadata, self->attr, events_that_fit(self->cpu, variant->is_long), 50,
			  15);
}

FIXTURE(crowded) {
	int cpu;
	unsigned int counters;
	__u64 work;
	int ours[MAX_COUNTERS];
	struct perf_event_attr theirs;
};

/* Our events hold every event counter of the CPU. */
FIXTURE_SETUP(crowded)
{
	struct perf_event_attr attr = user_event(INST_RETIRED, false);

	self->cpu = stay_on_this_cpu();
	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	REQUIRE_COUNTERS(2);
	self->theirs = in_tree_event(INST_RETIRED, self->cpu);
	self->counters = counters_held_by(self->cpu, "free");
	self->work = WORK;

	attr.disabled = 0;
	for (unsigned int i = 0; i < self->counters; i++)
		self->ours[i] = open_event(attr, ANY_TASK, self->cpu, NO_GROUP);
}

FIXTURE_TEARDOWN(crowded) {}

static void expect_true_share(struct __test_metadata *_metadata, int fd, unsigned int least)
{
	struct reading reading = read_event(fd);

	ASSERT_LE(least, percent_running(reading));
	EXPECT_GE(10, abs((int)percent_of_work(reading) - 100));
}

TEST_F(crowded, one_waiting_event_gets_a_counter)
{
	/* Ours share the other counters, and each must get nearly three quarters of its due. */
	unsigned int least = 72 * (self->counters - 1) / self->counters;
	int theirs = open_event(self->theirs, ANY_TASK, self->cpu, NO_GROUP);

	count_loop(self->work);
	expect_true_share(_metadata, theirs, 75);
	for (unsigned int i = 0; i < self->counters; i++)
		expect_true_share(_metadata, self->ours[i], least);
}

TEST_F(crowded, as_many_as_ours_get_half)
{
	/*
	 * From Linux 6.2 to 6.11 a CPU's new event displaces ours for good. Before that the
	 * core does the sharing, and puts a CPU's events before a task's.
	 */
	pid_t task = board_has("own-rotation") ? THIS_TASK : ANY_TASK;
	int theirs[MAX_COUNTERS];

	for (unsigned int i = 0; i < self->counters; i++)
		theirs[i] = open_event(self->theirs, task, self->cpu, NO_GROUP);
	count_loop(self->work);
	for (unsigned int i = 0; i < self->counters; i++) {
		expect_true_share(_metadata, theirs[i], 35);
		expect_true_share(_metadata, self->ours[i], 35);
	}
}

/* Taken for a group that needs more, it would be lent every counter, and keep them. */
TEST_F(crowded, a_borrower_that_has_napped_gets_no_more_than_half)
{
	REQUIRE(board_has("own-rotation"), "own-rotation");
	self->theirs.disabled = 0;
	for (unsigned int i = 0; i < self->counters; i++)
		open_event(self->theirs, THIS_TASK, self->cpu, NO_GROUP);

	for (int round = 0; round < 200; round++) {
		spin(self->work / 500);
		usleep(500);
		ASSERT_LT(0, counters_held_by(self->cpu, CHAINPMU_NAME));
	}
}

TEST_F(crowded, a_group_that_needs_all_gets_them)
{
	int leader = open_event(self->theirs, ANY_TASK, self->cpu, NO_GROUP);

	for (unsigned int i = 1; i < self->counters; i++)
		open_event(self->theirs, ANY_TASK, self->cpu, leader);
	count_loop(self->work);
	expect_true_share(_metadata, leader, 10);
}

TEST_F(crowded, a_lent_counter_comes_back)
{
	int theirs = open_event(self->theirs, ANY_TASK, self->cpu, NO_GROUP);

	count_loop(self->work / 4);
	ASSERT_LT(0, read_count(theirs));
	close(theirs);
	count_loop(self->work / 4);
	for (unsigned int i = 0; i < self->counters; i++)
		control(self->ours[i], PERF_EVENT_IOC_ENABLE);
	EXPECT_EQ(self->counters, counters_held_by(self->cpu, CHAINPMU_NAME));
}

TEST_HARNESS_MAIN
