// SPDX-License-Identifier: GPL-2.0
/* The kernel's libperf, a reader that knows nothing of chainpmu, gets the right counts directly. */

#include <perf/core.h>
#include <perf/evsel.h>
#include <perf/threadmap.h>

#define TESTS_READ_DIRECTLY
#include "event_fixture.h"
#include "reader.h"

#define TIMEOUT_SECONDS	300

static struct perf_evsel *open_with_libperf(struct perf_event_attr attr)
{
	struct perf_thread_map *threads = perf_thread_map__new_dummy();
	struct perf_evsel *evsel;

	libperf_init(NULL);
	override_text(USER_ACCESS, "1");
	attr.disabled = 0;
	CHAINPMU_SET(&attr, CHAINPMU_RDPMC, 1);
	perf_thread_map__set_pid(threads, 0, 0);
	evsel = perf_evsel__new(&attr);
	if (perf_evsel__open(evsel, NULL, threads) || perf_evsel__mmap(evsel, 0))
		return NULL;
	return evsel;
}

static __u64 read_with_libperf(struct perf_evsel *evsel)
{
	struct perf_counts_values counts = { 0 };

	perf_evsel__read(evsel, 0, 0, &counts);
	return counts.val;
}

TEST_F_TIMEOUT(event, instructions_across_wraps, TIMEOUT_SECONDS)
{
	struct perf_evsel *evsel = open_with_libperf(self->attr);
	struct perf_event_mmap_page *page;
	unsigned int widths = 0;
	__u64 last;

	REQUIRE(has_standard_reads(), "standard-reads");
	ASSERT_NE(NULL, evsel);
	page = perf_evsel__mmap_base(evsel, 0, 0);
	monopolize_cpu(self->cpu);
	usleep(1000);

	last = read_with_libperf(evsel);
	while (last < 2 * WRAP + WRAP / 16) {
		__u64 iterations = stride_from(last);
		__u64 count;

		spin(iterations);
		count = read_with_libperf(evsel);
		ASSERT_TRUE(counts_iterations(iterations, count - last));
		ASSERT_TRUE(page->cap_user_rdpmc && page->index && page->index <= MAX_COUNTERS);
		widths |= page->pmc_width;
		last = count;
		nap_if_overdue();
	}
	REQUIRE(CAP("counter_width") == 64 || widths == (32 | 64), "undisturbed-cpu");
}

TEST_F_TIMEOUT(event, generic_instructions_across_a_wrap, TIMEOUT_SECONDS)
{
	const __u64 iterations = (WRAP + WRAP / 16) / LOOP_LENGTH;
	struct perf_evsel *evsel;
	__u64 before;

	/* The in-tree driver refuses a pair to a direct reader. */
	CHAINPMU_SET(&self->attr, CHAINPMU_LONG, variant->is_long && is_only_core_pmu());
	self->attr.type = PERF_TYPE_HARDWARE;
	self->attr.config = PERF_COUNT_HW_INSTRUCTIONS;
	evsel = open_with_libperf(self->attr);
	ASSERT_NE(NULL, evsel);
	monopolize_cpu(self->cpu);

	before = read_with_libperf(evsel);
	spin(iterations);
	EXPECT_TRUE(counts_iterations(iterations, read_with_libperf(evsel) - before));
}

TEST_F_TIMEOUT(event, cycles_across_a_wrap, TIMEOUT_SECONDS)
{
	struct perf_evsel *evsel = open_with_libperf(user_event(CPU_CYCLES, variant->is_long));
	struct perf_counts_values before, after;
	__u64 direct = 0;

	REQUIRE(has_standard_reads(), "standard-reads");
	ASSERT_NE(NULL, evsel);
	while (direct < WRAP) {
		spin(WRAP / 4 / LOOP_LENGTH);
		perf_evsel__munmap(evsel);
		perf_evsel__read(evsel, 0, 0, &before);

		ASSERT_EQ(0, perf_evsel__mmap(evsel, 0));
		ASSERT_NE(0, ((struct perf_event_mmap_page *)
			      perf_evsel__mmap_base(evsel, 0, 0))->index);
		direct = read_with_libperf(evsel);

		perf_evsel__munmap(evsel);
		perf_evsel__read(evsel, 0, 0, &after);
		ASSERT_TRUE(before.val < direct && direct < after.val);
	}
}

TEST_HARNESS_MAIN
