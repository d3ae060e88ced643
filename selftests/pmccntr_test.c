// SPDX-License-Identifier: GPL-2.0
/* A pmccntr event keeps the running thread's own cycles in PMCCNTR_EL0. */

#include <pthread.h>
#include <sched.h>

#include "reader.h"
#include "selftest.h"

FIXTURE(pmccntr) {
	int cpu;
	struct perf_event_attr attr;
};

FIXTURE_SETUP(pmccntr)
{
	REQUIRE(has_direct_reads(), "direct-reads");
	REQUIRE(CAP("cycle_counter"), "cycle-counter");
	override_text(USER_ACCESS, "1");
	self->cpu = stay_on_this_cpu();
	self->attr = own_cycles();
}

FIXTURE_TEARDOWN(pmccntr)
{
	restore_settings();
}

static int open_own(struct perf_event_attr attr)
{
	return open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP);
}

static bool register_holds_the_count(int fd)
{
	__u64 before = read_pmccntr();
	__u64 count = read_count(fd);

	return before < count && count < read_pmccntr();
}

TEST_F(pmccntr, goes_on_after_sleep_and_power_down)
{
	unsigned long long before = power_downs(self->cpu);
	int fd = open_own(self->attr);

	for (int round = 0; round < 5; round++) {
		spin(1000);
		usleep(50000);
		ASSERT_TRUE(register_holds_the_count(fd));
	}
	EXPECT_TRUE(!board_has("power-down") || power_downs(self->cpu) > before);
}

TEST_F_TIMEOUT(pmccntr, goes_on_past_32_bits, 300)
{
	int fd = open_own(self->attr);

	while (read_pmccntr() < WRAP + WRAP / 16)
		spin(100000);
	usleep(1000);
	EXPECT_TRUE(register_holds_the_count(fd));
}

TEST_F(pmccntr, follows_its_thread_to_another_cpu)
{
	int fd = open_own(self->attr), cpus[2];

	REQUIRE_TWO_CPUS(cpus);
	for (int round = 0; round < 4; round++) {
		run_alone_on(cpus, round % 2);
		ASSERT_TRUE(register_holds_the_count(fd));
	}
}

struct worker {
	__u64 iterations;
	__u64 first, last;
	bool went_back;
};

static void *work_in_turns(void *argument)
{
	struct worker *worker = argument;

	worker->first = read_pmccntr();
	worker->last = worker->first;
	for (int turn = 0; turn < 50; turn++) {
		__u64 now;

		spin(worker->iterations);
		sched_yield();
		now = read_pmccntr();
		worker->went_back |= now < worker->last;
		worker->last = now;
	}
	return NULL;
}

/* The perf core would like to leave the counters running between such twins. */
TEST_F(pmccntr, each_thread_has_its_own)
{
	struct worker workers[] = { { .iterations = 1000 }, { .iterations = 10 } };
	pthread_t threads[ARRAY_SIZE(workers)];

	open_own(self->attr);
	spin(100000);
	for (size_t i = 0; i < ARRAY_SIZE(workers); i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, work_in_turns, &workers[i]));
	for (size_t i = 0; i < ARRAY_SIZE(workers); i++) {
		pthread_join(threads[i], NULL);
		EXPECT_FALSE(workers[i].went_back);
		EXPECT_GT(read_pmccntr() / 10, workers[i].first);
	}
	EXPECT_GT(workers[0].last / 10, workers[1].last);
}

TEST_F(pmccntr, only_its_heirs_have_access)
{
	int fd;

	self->attr.inherit = 0;
	fd = open_own(self->attr);
	EXPECT_TRUE(another_task_traps());
	close(fd);
	EXPECT_TRUE(reading_a_counter_traps());

	self->attr.inherit = 1;
	open_own(self->attr);
	EXPECT_FALSE(another_task_traps());
}

TEST_F(pmccntr, the_switch_rules)
{
	int fd = open_own(self->attr);

	write_text(USER_ACCESS, "0");
	EXPECT_TRUE(reading_a_counter_traps());
	write_text(USER_ACCESS, "1");
	usleep(1000);
	EXPECT_TRUE(register_holds_the_count(fd));
}

static int pin_to_cpu(struct perf_event_attr attr, int cpu)
{
	attr.pinned = 1;
	attr.disabled = 0;
	return open_event(attr, ANY_TASK, cpu, NO_GROUP);
}

/* @rival gets the cycle counter first, and its twin never has it. */
static void expect_rival_to_move(struct __test_metadata *_metadata, struct perf_event_attr rival,
				 int cpu)
{
	struct reading before, after;
	int fds[2], own;

	REQUIRE_COUNTERS(ARRAY_SIZE(fds));
	fds[0] = pin_to_cpu(rival, cpu);
	fds[1] = pin_to_cpu(rival, cpu);
	ASSERT_FALSE(cycle_counter_is_free(cpu));
	spin(10000);
	own = open_own(own_cycles());
	before = read_event(fds[0]);
	for (int round = 0; round < 3; round++) {
		spin(10000);
		usleep(1000);
		ASSERT_TRUE(register_holds_the_count(own));
	}
	after = read_event(fds[0]);

	EXPECT_EQ(after.enabled, after.running);
	EXPECT_LT(2 * before.count, after.count);
	EXPECT_GT(after.count / 100, llabs((__s64)(after.count - read_count(fds[1]))));

	close(own);
	EXPECT_FALSE(cycle_counter_is_free(cpu));
	EXPECT_EQ(1, counters_held_by(cpu, CHAINPMU_NAME) + counters_held_by(cpu, "in-tree"));
}

TEST_F(pmccntr, our_other_event_moves_aside)
{
	expect_rival_to_move(_metadata, user_event(CPU_CYCLES, false), self->cpu);
}

TEST_F(pmccntr, the_in_tree_drivers_event_moves_aside)
{
	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	expect_rival_to_move(_metadata, in_tree_event(CPU_CYCLES, self->cpu), self->cpu);
}

TEST_F(pmccntr, with_no_room_a_read_traps_and_the_rival_goes_on)
{
	struct perf_event_attr attr = view_cpu(self->cpu).shared ?
		in_tree_event(CPU_CYCLES, self->cpu) : user_event(CPU_CYCLES, false);
	int rival = pin_to_cpu(attr, self->cpu);
	__u64 before;

	attr.config = INST_RETIRED;
	for (unsigned int free = counters_held_by(self->cpu, "free"); free; free--)
		pin_to_cpu(attr, self->cpu);
	open_own(self->attr);
	EXPECT_TRUE(reading_a_counter_traps());

	before = read_count(rival);
	spin(1000);
	EXPECT_LT(before + 1000, read_count(rival));
}

/* A guest's host then has no counters left for the guest's cycle counter. */
TEST_F(pmccntr, counts_or_fails_when_the_rival_takes_the_last_counter)
{
	struct perf_event_attr attr = view_cpu(self->cpu).shared ?
		in_tree_event(INST_RETIRED, self->cpu) : user_event(INST_RETIRED, false);
	struct reading own;
	int rival, fd;
	__u64 before;

	for (unsigned int free = counters_held_by(self->cpu, "free"); free > 1; free--)
		pin_to_cpu(attr, self->cpu);
	attr.config = CPU_CYCLES;
	rival = pin_to_cpu(attr, self->cpu);
	fd = open_own(self->attr);

	before = read_count(rival);
	spin(10000);
	EXPECT_LT(before + 10000, read_count(rival));
	if (!read(fd, &own, sizeof(own))) {
		EXPECT_TRUE(CAP("counter_width") == 32 && reading_a_counter_traps());
		return;
	}
	EXPECT_LT(10000, own.count);
}

TEST_F(pmccntr, a_throttled_event_moves_aside_with_its_count)
{
	struct perf_event_attr attr;
	int sampler, clock;

	REQUIRE(view_sampling(self->cpu).by_in_tree, "in-tree-interrupt");
	REQUIRE_COUNTERS(2);
	override_text(MAX_SAMPLE_RATE, "1");
	attr = unfiltered(in_tree_event(CPU_CYCLES, self->cpu));
	attr.sample_period = 100000;
	sampler = pin_to_cpu(attr, self->cpu);
	clock = pin_to_cpu(unfiltered(user_event(CPU_CYCLES, false)), self->cpu);

	for (int round = 0; round < 10; round++) {
		__u64 cycles = read_count(clock), before = read_count(sampler), counted;
		int own;

		spin(2000);
		own = open_own(self->attr);
		counted = read_count(sampler) - before;
		ASSERT_GE(read_count(clock) - cycles, counted);
		close(own);
	}
}

TEST_F(pmccntr, a_second_one_gets_no_counter)
{
	int first = open_own(self->attr), second;
	struct reading reading;

	spin(1000);
	second = open_own(self->attr);
	usleep(1000);
	EXPECT_TRUE(register_holds_the_count(first));
	EXPECT_EQ(0, read(second, &reading, sizeof(reading)));
}

TEST_HARNESS_MAIN
