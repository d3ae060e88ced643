// SPDX-License-Identifier: GPL-2.0
/* Each CPU that is ours samples through an interrupt of its own, where that arrives. */

#include "ring.h"
#include "selftest.h"

#define PERIOD	1000000

FIXTURE(interrupt) {
	int cpus[2];
};

FIXTURE_SETUP(interrupt)
{
	REQUIRE(board_has("own-interrupt") || board_has("own-partition"), "own-interrupt");
	REQUIRE_TWO_CPUS(self->cpus);
}

FIXTURE_TEARDOWN(interrupt)
{
	restore_settings();
}

TEST_F_TIMEOUT(interrupt, arrives_on_the_cpu_that_overflows, 120)
{
	struct perf_event_attr attr = with_period(user_event(CPU_CYCLES, false), PERIOD);

	ASSERT_FALSE(view_cpu(self->cpus[1]).shared);
	for (int which = 0; which < 2; which++) {
		int cpu = self->cpus[which], other = self->cpus[!which];
		struct sampling_view here = view_sampling(cpu), there = view_sampling(other);
		struct ring ring;

		if (view_cpu(cpu).shared)
			continue;
		ASSERT_TRUE(here.by_overflow);

		move_to_cpu(cpu);
		ring = open_ring(attr, THIS_TASK, cpu);
		control(ring.fd, PERF_EVENT_IOC_ENABLE);
		spin_until_counted(ring.fd, 100 * PERIOD);
		control(ring.fd, PERF_EVENT_IOC_DISABLE);
		EXPECT_LE(10, summarize(&ring).samples);
		EXPECT_LE(here.interrupts + 10, view_sampling(cpu).interrupts);
		EXPECT_EQ(there.interrupts, view_sampling(other).interrupts);
	}
}

TEST_HARNESS_MAIN
