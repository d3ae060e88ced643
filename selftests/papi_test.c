// SPDX-License-Identifier: GPL-2.0
/* PAPI asks for raw events, and gets exact counts with or without an interrupt. */

#include <papi.h>

#include "selftest.h"

static long long count_with_papi(struct __test_metadata *_metadata, int events, __u64 iterations)
{
	long long count = 0;

	ASSERT_EQ(PAPI_OK, PAPI_start(events));
	spin(iterations);
	ASSERT_EQ(PAPI_OK, PAPI_stop(events, &count));
	return count;
}

FIXTURE(papi) {
	int events;
};

FIXTURE_SETUP(papi)
{
	REQUIRE(!is_only_core_pmu() && !board_has("clusters"), "one-in-tree-pmu");
	stay_on_this_cpu();
	/* PAPI refuses even root at Debian's default level. */
	override_text("/proc/sys/kernel/perf_event_paranoid", "2");
	self->events = PAPI_NULL;
	ASSERT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	ASSERT_EQ(PAPI_OK, PAPI_create_eventset(&self->events));
	ASSERT_EQ(PAPI_OK, PAPI_add_event(self->events, PAPI_TOT_INS));
}

FIXTURE_TEARDOWN(papi)
{
	restore_settings();
}

TEST_F_TIMEOUT(papi, instructions_across_a_wrap, 300)
{
	const __u64 iterations = (WRAP + WRAP / 16) / LOOP_LENGTH;
	long long overhead;

	/* The first round also counts some of its setting up. */
	count_with_papi(_metadata, self->events, 1);
	overhead = count_with_papi(_metadata, self->events, 1) - LOOP_LENGTH;
	monopolize_cpu(stay_on_this_cpu());
	EXPECT_TRUE(count_is(iterations * LOOP_LENGTH + overhead,
			     count_with_papi(_metadata, self->events, iterations)));
}

TEST_HARNESS_MAIN
