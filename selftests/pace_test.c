// SPDX-License-Identifier: GPL-2.0
/* When samples come: not too often, not too seldom, and with the signals that were asked for. */

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/random.h>

#include "program.h"
#include "reader.h"
#include "ring.h"
#include "selftest.h"

#define MILLION		1000000ULL
#define NOBODY		65534

/* The driver's bound, and the interrupts that it lets come in a burst. */
#define LEAST_GAP_NS	10000
#define BURST		101

FIXTURE(pace) {
	int cpu;
	struct perf_event_attr cycles;	/* user mode; an emulator's one punctual counter */
};

FIXTURE_SETUP(pace)
{
	self->cpu = stay_on_this_cpu();
	self->cycles = user_event(CPU_CYCLES, false);
	override_text(MAX_SAMPLE_RATE, "100000");
}

FIXTURE_TEARDOWN(pace)
{
	restore_settings();
}

/* Every counter samples at this pace, the cycle counter too, while a known loop runs. */
static void flood(struct perf_event_attr pace, int cpu, unsigned int counters, __u64 iterations)
{
	int events[MAX_COUNTERS];
	__u64 expected;

	pace.sample_type = PERF_SAMPLE_CALLCHAIN;
	pace.exclude_callchain_kernel = pace.exclude_kernel;
	pace.config = CPU_CYCLES;
	open_ring(pace, THIS_TASK, cpu);
	pace.config = INST_RETIRED;
	for (unsigned int i = 0; i < counters; i++) {
		events[i] = open_event(pace, THIS_TASK, cpu, NO_GROUP);
		map_event(events[i], 1);
	}

	expected = count_loop(iterations);
	for (unsigned int i = 0; i < counters; i++) {
		__u64 most = pace.exclude_kernel ? expected : ~0ULL;

		if (!count_is_between(expected, most, read_count(events[i])))
			exit(EXIT_FAILURE);
	}
}

static void check_flood_is_bounded(struct __test_metadata *_metadata, struct perf_event_attr pace,
				   int cpu, uid_t user)
{
	unsigned int counters = counters_held_by(cpu, "free") - !cycle_counter_is_free(cpu);
	__u64 iterations = iterations_lasting(10);
	struct sampling_view before = view_sampling(cpu), after;
	__u64 start = now_ns();
	pid_t child;

	REQUIRE(!before.by_in_tree, "own-sampler");
	override_text("/proc/sys/kernel/perf_event_paranoid", "2");
	child = fork();
	if (!child) {
		if (setuid(user))
			err(EXIT_FAILURE, "setuid");
		flood(pace, cpu, counters, iterations);
		_exit(0);
	}
	reap(child);

	after = view_sampling(cpu);
	EXPECT_LT(before.interrupts + 10, after.interrupts);
	EXPECT_GE((now_ns() - start) / LEAST_GAP_NS + BURST, after.interrupts - before.interrupts);
	EXPECT_LT(before.rests, after.rests);
}

TEST_F(pace, unprivileged_period_of_one_is_bounded_and_exact)
{
	check_flood_is_bounded(_metadata, with_period(self->cycles, 1), self->cpu, NOBODY);
}

TEST_F(pace, highest_frequency_is_bounded_and_exact)
{
	check_flood_is_bounded(_metadata, with_frequency(self->cycles, 100000), self->cpu, NOBODY);
}

/* The handler's own cycles would raise the next interrupt for ever. */
TEST_F(pace, period_of_one_in_the_kernel_is_bounded)
{
	check_flood_is_bounded(_metadata, with_period(unfiltered(self->cycles), 1), self->cpu, 0);
}

/* The perf core lets each of these events interrupt so often that together they take all time. */
TEST_F(pace, the_in_tree_driver_is_bounded_on_a_line_that_we_found)
{
	struct perf_event_attr attr = with_period(unfiltered(self->cycles), 1);
	__u64 iterations = iterations_lasting(20), start;

	REQUIRE(view_sampling(self->cpu).by_in_tree && board_has("found-interrupt"), "mended");
	attr.sample_type = PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER;
	attr.sample_stack_user = 32768;
	attr.write_backward = 1;
	attr.disabled = 0;

	start = now_ns();
	for (int i = 0; i < 4; i++)
		mmap(NULL, 129 * getpagesize(), PROT_READ, MAP_SHARED,
		     open_event(attr, THIS_TASK, self->cpu, NO_GROUP), 0);
	spin(iterations);
	EXPECT_GT(60 * MILLION, now_ns() - start);
}

/* That bound makes samples late, and a late one may find the task anywhere in the kernel. */
TEST_F(pace, a_pause_of_that_line_reveals_nothing_of_the_kernel)
{
	struct perf_event_attr attr = with_period(self->cycles, 500);
	static char buffer[8192];
	struct summary summary;
	struct ring ring;

	REQUIRE(view_sampling(self->cpu).by_in_tree && board_has("found-interrupt"), "mended");
	ring = open_ring(attr, THIS_TASK, self->cpu);
	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	for (int round = 0; round < 300; round++) {
		spin(60);
		ASSERT_EQ(sizeof(buffer), getrandom(buffer, sizeof(buffer), GRND_INSECURE));
	}
	control(ring.fd, PERF_EVENT_IOC_DISABLE);

	summary = summarize(&ring);
	TH_LOG("%llu of %llu samples are of the kernel", summary.kernel, summary.samples);
	EXPECT_LT(1000, summary.samples);
	/* As on its own line, an overflow on the call itself skids into the kernel's entry. */
	EXPECT_GE(3, summary.kernel);
}

#define SHORT_PERIOD	100000

/* Counts 2,000 short periods, and returns how many whole ones there were. */
static __u64 count_short_periods(int fd)
{
	control(fd, PERF_EVENT_IOC_ENABLE);
	spin_until_counted(fd, 2000 * SHORT_PERIOD);
	control(fd, PERF_EVENT_IOC_DISABLE);
	return read_count(fd) / SHORT_PERIOD;
}

TEST_F(pace, each_period_has_a_sample)
{
	struct ring ring = open_ring(with_period(self->cycles, SHORT_PERIOD), THIS_TASK, ANY_CPU);
	__u64 periods = count_short_periods(ring.fd);

	EXPECT_LE(periods - periods / 100, summarize(&ring).samples);
	EXPECT_GE(periods, summarize(&ring).samples);
}

TEST_F(pace, the_first_period_is_as_short_as_any)
{
	const __u64 period = board_has("uneven") ? 100000 : 20000;
	struct ring ring = open_ring(with_period(self->cycles, period), THIS_TASK, ANY_CPU);

	/* An interrupt must take much less than that, which under KASAN it does not. */
	REQUIRE(board_has("quick-kernel"), "quick-kernel");
	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	while (!__atomic_load_n(&ring.page->data_head, __ATOMIC_RELAXED))
		spin(1);
	control(ring.fd, PERF_EVENT_IOC_DISABLE);
	EXPECT_GT(2 * period, read_count(ring.fd));
}

TEST_F(pace, task_that_runs_for_less_than_an_interval_at_a_time)
{
	struct ring ring = open_ring(with_frequency(unfiltered(self->cycles), 1000), THIS_TASK,
				     ANY_CPU);
	__u64 iterations = iterations_lasting(1) / 4, due;

	/* The perf core's own estimate of the period goes by the clock, and gives fewer. */
	REQUIRE(!view_sampling(self->cpu).by_in_tree, "own-sampler");
	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	for (int turn = 0; turn < 100; turn++) {
		spin(iterations);
		usleep(3000);
	}
	control(ring.fd, PERF_EVENT_IOC_DISABLE);

	due = read_event(ring.fd).running / MILLION;
	EXPECT_LE(due - due / 4, summarize(&ring).samples);
	EXPECT_GE(due + due / 4 + 8, summarize(&ring).samples);
}

TEST_F(pace, samples_go_on_after_power_down)
{
	struct ring ring = open_ring(with_period(self->cycles, MILLION), ANY_TASK, self->cpu);
	unsigned long long before = power_downs(self->cpu);
	__u64 samples;

	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	usleep(50000);
	samples = summarize(&ring).samples;
	spin_until_counted(ring.fd, 20 * MILLION);
	ASSERT_LE(samples + 10, summarize(&ring).samples);
	REQUIRE(power_downs(self->cpu) > before, "power-down");
}

TEST_F(pace, samples_go_on_after_hotplug)
{
	struct ring ring = open_ring(with_period(self->cycles, MILLION), THIS_TASK, ANY_CPU);
	int cpus[2];

	REQUIRE_HOTPLUG(cpus);
	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	for (int round = 0; round < 4; round++) {
		__u64 samples;

		run_alone_on(cpus, round % 2);
		samples = summarize(&ring).samples;
		spin_until_counted(ring.fd, 20 * MILLION);
		EXPECT_LE(samples + 10, summarize(&ring).samples);
	}
}

TEST_F(pace, timer_lapses_with_its_last_event)
{
	int fd = open_event(with_frequency(self->cycles, 100), THIS_TASK, ANY_CPU, NO_GROUP);

	REQUIRE(!CAP("interrupt"), "sampling-timer");
	control(fd, PERF_EVENT_IOC_ENABLE);
	EXPECT_TRUE(view_sampling(self->cpu).timer_armed);
	close(fd);
	usleep(50000);
	EXPECT_FALSE(view_sampling(self->cpu).timer_armed);
}

static atomic_int signals[POLL_HUP + 1];

static void count_signal(int number, siginfo_t *info, void *context)
{
	signals[info->si_code]++;
}

static void count_signals_of(int fd)
{
	struct sigaction action = { .sa_sigaction = count_signal, .sa_flags = SA_SIGINFO };

	if (sigaction(SIGRTMIN, &action, NULL) || fcntl(fd, F_SETOWN, getpid()) ||
	    fcntl(fd, F_SETSIG, SIGRTMIN) || fcntl(fd, F_SETFL, O_ASYNC))
		err(EXIT_FAILURE, "asking for signals");
}

TEST_F(pace, each_period_has_a_signal)
{
	int fd = open_event(with_period(self->cycles, SHORT_PERIOD), THIS_TASK, ANY_CPU, NO_GROUP);
	__u64 periods;

	count_signals_of(fd);
	periods = count_short_periods(fd);
	EXPECT_LE(periods - periods / 100, (__u64)signals[POLL_IN]);
	EXPECT_GE(periods, (__u64)signals[POLL_IN]);
}

TEST_F(pace, each_period_runs_a_bpf_program)
{
	int fd = open_event(with_period(self->cycles, SHORT_PERIOD), THIS_TASK, ANY_CPU, NO_GROUP);
	__u64 periods;
	int map;

	REQUIRE(kernel_has_bpf(), "bpf");
	map = attach_program(fd, false);
	periods = count_short_periods(fd);
	EXPECT_LE(periods - periods / 100, read_tally(map).runs);
	EXPECT_GE(periods, read_tally(map).runs);
}

/* Where cycles do not stop in idle, as on an emulator, the idle task must keep its own. */
TEST_F(pace, idle_keeps_the_cycles_that_it_counts)
{
	__u64 iterations = iterations_lasting(1) / 10;
	struct perf_event_attr attr = unfiltered(self->cycles);
	int own = open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP);
	struct ring ring = open_ring(with_frequency(attr, 4000), ANY_TASK, self->cpu);
	struct summary summary;
	double share, due;

	REQUIRE(!CAP("interrupt"), "sampling-timer");
	control(own, PERF_EVENT_IOC_ENABLE);
	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	for (int burst = 0; burst < 1000; burst++) {
		spin(iterations);
		usleep(900);
	}
	control(ring.fd, PERF_EVENT_IOC_DISABLE);

	summary = summarize(&ring);
	share = 100 - 100.0 * summary.foreign_weight / summary.weight;
	due = 100.0 * read_count(own) / read_count(ring.fd);
	TH_LOG("%.1f%% for %.1f%%", share, due);
	EXPECT_TRUE(due - 10 < share && share < due + 10);
}

TEST_F(pace, refresh_signals_each_sample_and_then_disables)
{
	struct ring ring = open_ring(with_period(self->cycles, 2 * MILLION), THIS_TASK, ANY_CPU);
	__u64 count;

	count_signals_of(ring.fd);
	ASSERT_EQ(0, ioctl(ring.fd, PERF_EVENT_IOC_REFRESH, 3));
	spin_until_counted(ring.fd, 30 * MILLION);
	/* Any sample too many would come now. */
	spin(30 * MILLION / LOOP_LENGTH);

	EXPECT_EQ(3, summarize(&ring).samples);
	EXPECT_EQ(2, (int)signals[POLL_IN]);
	EXPECT_EQ(1, (int)signals[POLL_HUP]);
	count = read_count(ring.fd);
	spin(1000);
	EXPECT_EQ(count, read_count(ring.fd));
}

TEST_F(pace, sampling_event_is_never_read_directly)
{
	struct ring ring;

	REQUIRE(has_direct_reads(), "direct-reads");
	override_text(USER_ACCESS, "1");
	CHAINPMU_SET(&self->cycles, CHAINPMU_RDPMC, 1);
	ring = open_ring(with_period(self->cycles, MILLION), THIS_TASK, ANY_CPU);
	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	EXPECT_FALSE((bool)ring.page->cap_user_rdpmc);
	EXPECT_EQ(0, ring.page->index);
}

TEST_HARNESS_MAIN
