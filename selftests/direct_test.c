// SPDX-License-Identifier: GPL-2.0
/* Direct reads by the protocol of the uapi header give the right count, whatever intervenes. */

#include <sched.h>

#define TESTS_READ_DIRECTLY
#include "event_fixture.h"
#include "reader.h"

#define TIMEOUT_SECONDS	300

/* Direct if that is possible now, as a library would. */
static __u64 read_either_way(struct reader *reader, unsigned int *fallbacks)
{
	__u64 count;

	if (chainpmu_read_directly(reader->page, &reader->last, &count))
		return count;
	++*fallbacks;
	return read_count(reader->fd);
}

/* Not inlined, so that every call has the same overhead. */
static __attribute__((noipa)) __u64 measure_spin(struct reader *reader, __u64 iterations)
{
	__u64 before = read_directly(reader);

	spin(iterations);
	return read_directly(reader) - before;
}

/* A read starts again if the page changes under it, and those instructions are counted too. */
static __u64 measure_undisturbed(struct reader *reader, __u64 iterations)
{
	__u32 sequence;
	__u64 count;

	do {
		sequence = __atomic_load_n(&reader->page->lock, __ATOMIC_ACQUIRE);
		count = measure_spin(reader, iterations);
	} while (sequence != __atomic_load_n(&reader->page->lock, __ATOMIC_ACQUIRE));
	return count;
}

static bool agrees_with_the_system_call(struct reader *reader)
{
	__u64 before = read_directly(reader);
	__u64 count = read_count(reader->fd);
	__u64 after = read_directly(reader);

	return before < count && count < after && after - before < WRAP / 4;
}

TEST_F(event, every_counter_counts_a_known_loop)
{
	bool pairs = variant->is_long && CAP("chaining");
	unsigned int count = counters_held_by(self->cpu, "free") / (pairs ? 2 : 1);
	struct reader readers[MAX_COUNTERS];

	/* Above that, some counters are never shown. */
	count = count < 6 ? count : 6;
	for (unsigned int i = 0; i < count; i++)
		readers[i] = start_reader(self->attr);

	for (unsigned int i = 0; i < count; i++) {
		__u64 one = measure_undisturbed(&readers[i], 1);
		__u64 more = measure_undisturbed(&readers[i], 1001);

		EXPECT_EQ(pairs, readers[i].page->index >= CHAINPMU_INDEX(CHAINPMU_READ_PAIR, 0));
		EXPECT_TRUE(count_is_between(LOOP_LENGTH, LOOP_LENGTH + 99, one));
		EXPECT_TRUE(count_is(one + 1000 * LOOP_LENGTH, more));
		EXPECT_TRUE(agrees_with_the_system_call(&readers[i]));
	}
}

TEST_F(event, cycle_counter)
{
	struct reader reader = start_reader(user_event(CPU_CYCLES, variant->is_long));

	EXPECT_TRUE(agrees_with_the_system_call(&reader));
}

static void expect_exact_steps(struct __test_metadata *_metadata, struct reader *reader, __u64 end)
{
	__u64 last = read_directly(reader);

	while (last < end) {
		__u64 iterations = stride_from(last);
		__u64 count;

		spin(iterations);
		count = read_directly(reader);
		ASSERT_TRUE(counts_iterations(iterations, count - last));
		last = count;
	}
}

TEST_F_TIMEOUT(event, three_wraps, TIMEOUT_SECONDS)
{
	struct reader reader = start_reader(self->attr);

	expect_exact_steps(_metadata, &reader, THREE_WRAPS);
	EXPECT_TRUE(agrees_with_the_system_call(&reader));
}

/* A task's counter restarts at each context switch, so it wraps only if nothing else runs. */
TEST_F_TIMEOUT(event, wrap_within_one_turn, TIMEOUT_SECONDS)
{
	struct reader reader = start_reader(self->attr);
	struct counter_view counters[MAX_COUNTERS];
	long switches;

	monopolize_cpu(self->cpu);
	usleep(1000);
	switches = context_switches();
	expect_exact_steps(_metadata, &reader, WRAP + WRAP / 16);
	view_counters(self->cpu, counters);
	REQUIRE(switches == context_switches(), "undisturbed-cpu");

	if (variant->is_long && CAP("chaining"))
		EXPECT_EQ(1, counters[find_role(counters, "pair-high")].value);
}

TEST_F(event, reset)
{
	struct reader reader = start_reader(self->attr);

	spin(1000);
	control(reader.fd, PERF_EVENT_IOC_RESET);
	reader.last = 0;
	EXPECT_GT(LOOP_LENGTH, read_directly(&reader));
	EXPECT_TRUE(agrees_with_the_system_call(&reader));
}

static __u64 microseconds(void)
{
	return now_ns() / 1000;
}

/* Returns when the page next changes, or @deadline has come. */
static __u64 await_page(const struct reader *reader, __u64 deadline)
{
	__u32 sequence = __atomic_load_n(&reader->page->lock, __ATOMIC_ACQUIRE);
	__u64 now;

	do {
		spin(2);
		now = microseconds();
	} while (now < deadline &&
		 sequence == __atomic_load_n(&reader->page->lock, __ATOMIC_ACQUIRE));
	return now;
}

/* The core writes the page for a reset with interrupts on, and a fold in between would tear it. */
TEST_F(event, the_fold_timer_keeps_away_from_a_reset)
{
	struct reader reader = start_reader(self->attr);
	__u64 first, second, due;

	REQUIRE(CAP("counter_width") == 32 && !(variant->is_long && CAP("chaining")),
		"refreshed-page");
	/* Only there is the timer punctual to the microsecond. */
	REQUIRE(board_has("undisturbed-cpu") && !board_has("chaining"), "punctual-timer");
	monopolize_cpu(self->cpu);
	usleep(1000);
	first = await_page(&reader, -1);
	second = await_page(&reader, -1);
	due = 2 * second - first;

	await_page(&reader, due - 50);
	control(reader.fd, PERF_EVENT_IOC_RESET);
	EXPECT_LE(due + 1000, await_page(&reader, due + 1000));
}

TEST_F(event, deep_idle)
{
	struct reader reader = start_reader(self->attr);
	unsigned long long before = power_downs(self->cpu);

	for (int round = 1; round <= 5; round++) {
		const __u64 work = 1000 * LOOP_LENGTH;

		spin(work / LOOP_LENGTH);
		usleep(50000);
		ASSERT_TRUE(count_is_between(round * work, (round + 1) * work - 1,
					     read_directly(&reader)));
	}
	REQUIRE(power_downs(self->cpu) > before, "power-down");
}

TEST_F(event, hotplug)
{
	struct reader reader = start_reader(self->attr);
	int cpus[2];

	REQUIRE_HOTPLUG(cpus);
	for (int round = 0; round < 4; round++) {
		run_alone_on(cpus, round % 2);
		ASSERT_TRUE(counts_iterations(1000, measure_spin(&reader, 1000)));
		ASSERT_TRUE(agrees_with_the_system_call(&reader));
	}
}

/* Wakes up often, at drifting times. With @cpus, it also moves its parent between them. */
static const bool *start_rival(const int *cpus)
{
	bool *done = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct sched_param priority = { .sched_priority = 1 };
	cpu_set_t set;

	if (fork())
		return done;

	sched_setscheduler(0, SCHED_FIFO, &priority);
	for (int round = 0; round < 200; round++) {
		usleep(300 + round);
		if (!cpus)
			continue;
		CPU_ZERO(&set);
		CPU_SET(cpus[round % 2], &set);
		sched_setaffinity(getppid(), sizeof(set), &set);
	}
	__atomic_store_n(done, true, __ATOMIC_RELAXED);
	_exit(0);
}

/* Does nothing but read, so that whatever interrupts it is likely to land inside a read. */
static unsigned int read_until(struct __test_metadata *_metadata, struct reader *reader,
			       const bool *done, __u64 longest_step)
{
	unsigned int fallbacks = 0;
	__u64 last = read_either_way(reader, &fallbacks);

	while (!__atomic_load_n(done, __ATOMIC_RELAXED)) {
		__u64 count = read_either_way(reader, &fallbacks);

		ASSERT_LE(last, count);
		ASSERT_GT(last + longest_step, count);
		last = count;
	}
	return fallbacks;
}

TEST_F(event, preemption)
{
	struct reader reader = start_reader(self->attr);
	const bool *done = start_rival(NULL);
	long before = context_switches();

	EXPECT_EQ(0, read_until(_metadata, &reader, done, 500));
	EXPECT_LE(100, context_switches() - before);
}

TEST_F(event, multiplexing)
{
	unsigned int others = 2 * counters_held_by(self->cpu, "free");
	struct reader reader = start_reader(self->attr);

	self->attr.disabled = 0;
	while (others--)
		open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);

	EXPECT_LT(0, read_until(_metadata, &reader, start_rival(NULL), 500));
	EXPECT_LT(0, read_event(reader.fd).running);
}

TEST_F(event, migration)
{
	struct reader reader = start_reader(self->attr);
	int cpus[2];

	REQUIRE_TWO_CPUS(cpus);
	/* An emulated CPU also counts what the other does meanwhile. */
	EXPECT_EQ(0, read_until(_metadata, &reader, start_rival(cpus), WRAP / 16));
}

TEST_F(event, in_tree_sampling_alongside)
{
	struct perf_event_attr sampling;
	struct perf_event_mmap_page *samples;
	struct reader reader;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	sampling = in_tree_event(CPU_CYCLES, self->cpu);
	reader = start_reader(self->attr);
	sampling.disabled = 0;
	sampling.sample_period = 2000;
	sampling.sample_type = PERF_SAMPLE_IP;
	samples = map_event(open_event(sampling, THIS_TASK, self->cpu, NO_GROUP), 1);

	ASSERT_EQ(0, read_until(_metadata, &reader, start_rival(NULL), 500));
	REQUIRE(samples->data_head > 0, "interrupt");
}

TEST_HARNESS_MAIN
