// SPDX-License-Identifier: GPL-2.0
/* Samples stand for what was counted, whether they come from an overflow or from the timer. */

#include <fcntl.h>
#include <sys/ioctl.h>

#include "ring.h"
#include "selftest.h"

#define MILLION		1000000ULL

/* An emulator notices that an event counter has overflowed only at the next tick. */
#define LONGEST_SKID	(11 * MILLION)

FIXTURE(sample) {
	int cpu;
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
	self->attr = user_event(variant->event, variant->is_long);
}

FIXTURE_TEARDOWN(sample)
{
	restore_settings();
}

/* What the last sample has not seen is the period under way, and any skid. */
static void expect_weight_follows(struct __test_metadata *_metadata, __u64 count,
				  struct summary summary, __u64 period)
{
	EXPECT_GE(count, summary.weight);
	EXPECT_LE(count, summary.weight + period + LONGEST_SKID);
}

TEST_F(sample, fixed_periods_add_up_to_an_exact_count)
{
	struct ring ring = open_ring(with_period(self->attr, MILLION), THIS_TASK, ANY_CPU);
	__u64 expected = count_loop(300 * MILLION / LOOP_LENGTH);
	struct summary summary = summarize(&ring);
	__u64 count = read_count(ring.fd);

	if (variant->event == INST_RETIRED)
		EXPECT_EQ(expected, count);
	expect_weight_follows(_metadata, count, summary, MILLION);
	EXPECT_LE(MILLION, summary.lightest);
	EXPECT_GE(MILLION + LONGEST_SKID, summary.heaviest);
	EXPECT_EQ(summary.samples, summary.user);
	if (view_sampling(self->cpu).by_overflow)
		EXPECT_EQ(summary.samples, summary.whole_periods);
}

TEST_F_TIMEOUT(sample, period_above_32_bits, 300)
{
	/* A pair carries twice within it. */
	const __u64 period = (variant->is_long && CAP("chaining") ? 2 : 1) * WRAP + WRAP / 16;
	struct ring ring = open_ring(with_period(self->attr, period), THIS_TASK, ANY_CPU);
	struct summary summary;
	__u64 expected;

	/* A pair starts afresh at each context switch. */
	monopolize_cpu(self->cpu);
	expected = count_loop((period + WRAP / 32) / LOOP_LENGTH);

	summary = summarize(&ring);
	EXPECT_EQ(1, summary.samples);
	EXPECT_LE(period, summary.weight);
	EXPECT_GE(period + LONGEST_SKID, summary.weight);
	if (variant->event == INST_RETIRED)
		EXPECT_EQ(expected, read_count(ring.fd));
}

TEST_F(sample, sampling_changes_no_way_of_counting)
{
	int fd = open_event(with_period(self->attr, MILLION), THIS_TASK, ANY_CPU, NO_GROUP);
	struct counter_view counters[MAX_COUNTERS];
	const char *role = "widened";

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

	count_loop(1000 * MILLION / LOOP_LENGTH);
	summary = summarize(&ring);
	reading = read_event(ring.fd);

	/* The first few overflows find out the rate. */
	due = reading.running / (20 * MILLION);
	EXPECT_LE(due - due / 4, summary.samples);
	EXPECT_GE(due + due / 8 + 8, summary.samples);
	expect_weight_follows(_metadata, reading.count, summary, summary.heaviest);
}

TEST_F(sample, new_period_counts_from_the_ioctl)
{
	struct ring ring = open_ring(with_period(self->attr, 100 * WRAP), THIS_TASK, ANY_CPU);
	__u64 period = 40 * MILLION;
	struct summary summary;

	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	spin(100 * MILLION / LOOP_LENGTH);
	ASSERT_EQ(0, ioctl(ring.fd, PERF_EVENT_IOC_PERIOD, &period));
	spin(30 * MILLION / LOOP_LENGTH);
	ASSERT_EQ(0, summarize(&ring).samples);
	spin(80 * MILLION / LOOP_LENGTH);
	control(ring.fd, PERF_EVENT_IOC_DISABLE);

	summary = summarize(&ring);
	EXPECT_LE(2, summary.samples);
	EXPECT_LE(period, summary.lightest);
	expect_weight_follows(_metadata, read_count(ring.fd), summary, period);
}

TEST_F(sample, reset_changes_no_weight)
{
	struct ring ring = open_ring(with_period(self->attr, MILLION), THIS_TASK, ANY_CPU);
	struct summary summary;

	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	spin(50 * MILLION / LOOP_LENGTH);
	control(ring.fd, PERF_EVENT_IOC_RESET);
	spin(50 * MILLION / LOOP_LENGTH);

	summary = summarize(&ring);
	EXPECT_GE(MILLION + LONGEST_SKID, summary.heaviest);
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
	struct summary summary = sample_system_calls(self->attr);

	EXPECT_LT(0, summary.samples);
	EXPECT_EQ(summary.samples, summary.user);
	EXPECT_LE(summary.samples, summary.user_frames);
	EXPECT_EQ(0, summary.kernel_addresses);
}

TEST_F(sample, excluding_user_mode_leaves_the_kernel)
{
	struct perf_event_attr attr = unfiltered(self->attr);
	struct summary summary;

	attr.exclude_user = 1;
	summary = sample_system_calls(attr);
	EXPECT_LT(0, summary.samples);
	EXPECT_EQ(summary.samples, summary.kernel);
	EXPECT_LE(4 * summary.samples, summary.kernel_addresses);
}

static void check_child_is_sampled(struct __test_metadata *_metadata, struct ring ring)
{
	struct summary summary;
	pid_t child;

	control(ring.fd, PERF_EVENT_IOC_ENABLE);
	child = fork();
	if (!child) {
		spin(100 * MILLION / LOOP_LENGTH);
		_exit(0);
	}
	reap(child);
	control(ring.fd, PERF_EVENT_IOC_DISABLE);

	summary = summarize(&ring);
	EXPECT_LE(100 * MILLION - MILLION - LONGEST_SKID, summary.foreign_weight);
	EXPECT_GE(read_count(ring.fd), summary.weight);
}

TEST_F(sample, inherited_by_a_child)
{
	self->attr.inherit = 1;
	check_child_is_sampled(_metadata,
			       open_ring(with_period(self->attr, MILLION), THIS_TASK, self->cpu));
}

TEST_F(sample, cpu_wide)
{
	/* A slow kernel lowers it after the in-tree driver's samples in earlier tests. */
	override_text("/proc/sys/kernel/perf_event_max_sample_rate", "100000");
	check_child_is_sampled(_metadata,
			       open_ring(with_frequency(self->attr, 2000), ANY_TASK, self->cpu));
}

TEST_F(sample, leader_reads_its_group)
{
	struct summary summary;
	struct ring ring;
	__u64 expected, values[3];

	self->attr.sample_type = PERF_SAMPLE_READ;
	ring = open_ring(with_frequency(self->attr, 1000), THIS_TASK, ANY_CPU);
	open_event(user_event(INST_RETIRED, variant->is_long), THIS_TASK, ANY_CPU, ring.fd);
	expected = count_loop(50 * MILLION / LOOP_LENGTH);

	summary = summarize(&ring);
	ASSERT_LT(0, summary.samples);
	ASSERT_EQ(sizeof(values), read(ring.fd, values, sizeof(values)));
	EXPECT_EQ(summary.weight, summary.values[0]);
	expect_weight_follows(_metadata, values[1], summary, summary.heaviest);
	EXPECT_EQ(expected, values[2]);
	EXPECT_LT(0, summary.values[1]);
	if (variant->event == INST_RETIRED)
		EXPECT_EQ(summary.values[0], summary.values[1]);
}

TEST_HARNESS_MAIN
