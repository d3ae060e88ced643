// SPDX-License-Identifier: GPL-2.0
/* Samples stand for what was counted, whether they come from an overflow or from the timer. */

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "ring.h"
#include "selftest.h"

#define MILLION		1000000ULL

/* In units. An emulator notices that an event counter has overflowed only at the next tick. */
#define LONGEST_SKID	11

/* For what the in-tree driver does less exactly: it estimates periods, and lets samples skid. */
#define REQUIRE_OWN_SAMPLER(cpu)	REQUIRE(!view_sampling(cpu).by_in_tree, "own-sampler")

FIXTURE(sample) {
	int cpu;
	__u64 unit;			/* about a millisecond's events */
	struct perf_event_attr attr;	/* user mode */
};

FIXTURE_VARIANT(sample) {
	unsigned int event;
	bool is_long;
};

FIXTURE_VARIANT_ADD(sample, cycles) { .event = CPU_CYCLES };
FIXTURE_VARIANT_ADD(sample, plain) { .event = INST_RETIRED };
FIXTURE_VARIANT_ADD(sample, long) { .event = INST_RETIRED, .is_long = true };

FIXTURE_SETUP(sample)
{
	self->cpu = stay_on_this_cpu();
	/* The in-tree driver gives a late sample the weight of one period: see LONGEST_SKID. */
	if (variant->event != CPU_CYCLES)
		REQUIRE_OWN_SAMPLER(self->cpu);
	/* A slow kernel lowers it after the in-tree driver's samples in earlier tests. */
	override_text(MAX_SAMPLE_RATE, "100000");
	self->attr = user_event(variant->event, variant->is_long);
	self->unit = variant->event == CPU_CYCLES ? MILLION : iterations_lasting(1) * LOOP_LENGTH;
}

FIXTURE_TEARDOWN(sample)
{
	restore_settings();
}

/* Gives an enabled event so many more to count. Only the counter knows how long cycles take. */
static void cause_events(const struct ring *ring, __u64 events)
{
	if (ring->attr.config == CPU_CYCLES)
		spin_until_counted(ring->fd, events);
	else
		spin(events / LOOP_LENGTH);
}

/* The same for a disabled event that has not counted yet. Instructions must come out exactly. */
static void count_events(struct __test_metadata *_metadata, const struct ring *ring, __u64 events)
{
	__u64 expected;

	if (ring->attr.config == CPU_CYCLES) {
		control(ring->fd, PERF_EVENT_IOC_ENABLE);
		spin_until_counted(ring->fd, events);
		control(ring->fd, PERF_EVENT_IOC_DISABLE);
		EXPECT_LE(events, read_count(ring->fd));
		return;
	}
	expected = count_loop(events / LOOP_LENGTH);
	EXPECT_TRUE(count_is(expected, read_count(ring->fd)));
}

/* What the last sample has not seen is the period under way, and any skid. */
static void expect_weight_follows(struct __test_metadata *_metadata, __u64 count,
				  struct summary summary, __u64 period, __u64 unit)
{
	EXPECT_GE(count, summary.weight);
	EXPECT_LE(count, summary.weight + period + LONGEST_SKID * unit);
}

TEST_F(sample, fixed_periods_add_up_to_an_exact_count)
{
	struct ring ring = open_ring(with_period(self->attr, self->unit), THIS_TASK, ANY_CPU);
	struct summary summary;

	count_events(_metadata, &ring, 300 * self->unit);
	summary = summarize(&ring);
	expect_weight_follows(_metadata, read_count(ring.fd), summary, self->unit, self->unit);
	EXPECT_LE(self->unit, summary.lightest);
	EXPECT_GE((1 + LONGEST_SKID) * self->unit, summary.heaviest);
	EXPECT_EQ(summary.samples, summary.user);
	EXPECT_EQ(summary.samples, summary.whole_periods);
}

TEST_F_TIMEOUT(sample, period_above_32_bits, 300)
{
	/* A pair carries twice within it. */
	const __u64 period = counters_per_event(variant->is_long) * WRAP + WRAP / 16;
	struct ring ring = open_ring(with_period(self->attr, period), THIS_TASK, ANY_CPU);
	struct summary summary;

	/* A pair starts afresh at each context switch. */
	monopolize_cpu(self->cpu);
	count_events(_metadata, &ring, period + MAX(WRAP / 32, 2 * LONGEST_SKID * self->unit));

	summary = summarize(&ring);
	EXPECT_EQ(1, summary.samples);
	EXPECT_LE(period, summary.weight);
	EXPECT_GE(period + LONGEST_SKID * self->unit, summary.weight);
}

TEST_F(sample, sampling_changes_no_way_of_counting)
{
	int fd = open_event(with_period(self->attr, self->unit), THIS_TASK, ANY_CPU, NO_GROUP);
	struct counter_view counters[MAX_COUNTERS];
	const char *role = "widened";

	REQUIRE_OWN_SAMPLER(self->cpu);
	if (variant->is_long && CAP("chaining"))
		role = "pair-low";
	if (CAP("counter_width") == 64 ||
	    (variant->event == CPU_CYCLES && cycle_counter_is_free(self->cpu)))
		role = "native";

	control(fd, PERF_EVENT_IOC_ENABLE);
	view_counters(self->cpu, counters);
	EXPECT_LE(0, find_role(counters, role));
}

TEST_F(sample, frequency_is_met)
{
	struct ring ring = open_ring(with_frequency(self->attr, 50), THIS_TASK, ANY_CPU);
	struct summary summary;
	struct reading reading;
	__u64 due;

	REQUIRE_OWN_SAMPLER(self->cpu);
	count_loop(iterations_lasting(1000));
	summary = summarize(&ring);
	reading = read_event(ring.fd);

	/* The first few overflows find out the rate. */
	due = reading.running / (20 * MILLION);
	EXPECT_LE(due - due / 4, summary.samples);
	EXPECT_GE(due + due / 8 + 8, summary.samples);
	expect_weight_follows(_metadata, reading.count, summary, summary.heaviest, self->unit);
}

TEST_F(sample, new_period_counts_from_the_ioctl)
{
	struct ring ring = open_ring(with_period(self->attr, 100 * WRAP), THIS_TASK, ANY_CPU);
	__u64 period = 40 * self->unit;
	struct summary summary;

	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	cause_events(&ring, 100 * self->unit);
	ASSERT_EQ(0, ioctl(ring.fd, PERF_EVENT_IOC_PERIOD, &period));
	cause_events(&ring, 30 * self->unit);
	ASSERT_EQ(0, summarize(&ring).samples);
	cause_events(&ring, 80 * self->unit);
	control(ring.fd, PERF_EVENT_IOC_DISABLE);

	summary = summarize(&ring);
	EXPECT_LE(2, summary.samples);
	EXPECT_LE(period, summary.lightest);
	/* The in-tree driver drops what was counted towards the old period. */
	if (!view_sampling(self->cpu).by_in_tree)
		expect_weight_follows(_metadata, read_count(ring.fd), summary, period, self->unit);
}

TEST_F(sample, reset_changes_no_weight)
{
	struct ring ring = open_ring(with_period(self->attr, self->unit), THIS_TASK, ANY_CPU);
	struct summary summary;

	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	cause_events(&ring, 50 * self->unit);
	control(ring.fd, PERF_EVENT_IOC_RESET);
	cause_events(&ring, 50 * self->unit);

	summary = summarize(&ring);
	EXPECT_GE((1 + LONGEST_SKID) * self->unit, summary.heaviest);
	EXPECT_LT(read_count(ring.fd), summary.weight);
}

static void read_zeros(int times)
{
	static char buffer[1 << 16];
	int zero = open("/dev/zero", O_RDONLY);

	while (times--) {
		spin(20);
		if (read(zero, buffer, sizeof(buffer)) < 0)
			abort();
	}
	close(zero);
}

static struct summary sample_system_calls(struct perf_event_attr attr)
{
	struct ring ring;

	attr.sample_type = PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_INTR;
	ring = open_ring(with_period(attr, 100000), THIS_TASK, ANY_CPU);
	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	for (int round = 0; round < 100 && summarize(&ring).samples < 8; round++)
		read_zeros(200);
	control(ring.fd, PERF_EVENT_IOC_DISABLE);
	return summarize(&ring);
}

TEST_F(sample, excluding_the_kernel_reveals_nothing_of_it)
{
	struct summary summary;

	REQUIRE_OWN_SAMPLER(self->cpu);
	summary = sample_system_calls(self->attr);
	EXPECT_LT(0, summary.samples);
	EXPECT_EQ(summary.samples, summary.user);
	EXPECT_LE(summary.samples, summary.user_frames);
	EXPECT_EQ(0, summary.kernel_addresses);
}

TEST_F(sample, excluding_user_mode_leaves_the_kernel)
{
	struct perf_event_attr attr = unfiltered(self->attr);
	struct summary summary;

	REQUIRE_OWN_SAMPLER(self->cpu);
	attr.exclude_user = 1;
	summary = sample_system_calls(attr);
	EXPECT_LT(0, summary.samples);
	EXPECT_EQ(summary.samples, summary.kernel);
	EXPECT_LE(4 * summary.samples, summary.kernel_addresses);
}

static void check_child_is_sampled(struct __test_metadata *_metadata, struct ring ring, __u64 unit)
{
	struct summary summary;
	pid_t child;

	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	child = fork();
	if (!child) {
		cause_events(&ring, 100 * unit);
		_exit(0);
	}
	reap(child);
	control(ring.fd, PERF_EVENT_IOC_DISABLE);

	summary = summarize(&ring);
	EXPECT_LE((100 - 1 - LONGEST_SKID) * unit, summary.foreign_weight);
	EXPECT_GE(read_count(ring.fd), summary.weight);
}

TEST_F(sample, inherited_by_a_child)
{
	struct perf_event_attr attr = with_period(self->attr, self->unit);

	attr.inherit = 1;
	check_child_is_sampled(_metadata, open_ring(attr, THIS_TASK, self->cpu), self->unit);
}

TEST_F(sample, cpu_wide)
{
	struct perf_event_attr attr = with_frequency(self->attr, 2000);

	check_child_is_sampled(_metadata, open_ring(attr, ANY_TASK, self->cpu), self->unit);
}

TEST_F(sample, leader_reads_its_group)
{
	struct summary summary;
	struct ring ring;
	__u64 expected, values[3];

	REQUIRE_OWN_SAMPLER(self->cpu);
	REQUIRE_COUNTERS(2 * counters_per_event(variant->is_long));
	self->attr.sample_type = PERF_SAMPLE_READ;
	ring = open_ring(with_frequency(self->attr, 1000), THIS_TASK, ANY_CPU);
	open_event(user_event(INST_RETIRED, variant->is_long), THIS_TASK, ANY_CPU, ring.fd);
	expected = count_loop(iterations_lasting(50));

	summary = summarize(&ring);
	ASSERT_LT(0, summary.samples);
	ASSERT_EQ(sizeof(values), read(ring.fd, values, sizeof(values)));
	EXPECT_EQ(summary.weight, summary.values[0]);
	expect_weight_follows(_metadata, values[1], summary, summary.heaviest, self->unit);
	EXPECT_TRUE(count_is(expected, values[2]));
	EXPECT_LT(0, summary.values[1]);
	if (variant->event == INST_RETIRED)
		EXPECT_EQ(summary.values[0], summary.values[1]);
}

TEST_HARNESS_MAIN
