// SPDX-License-Identifier: GPL-2.0
/* Each CPU samples through an interrupt of its own, whether firmware names it or we find it. */

#include <stdio.h>

#include "ring.h"
#include "selftest.h"

#define PERIOD	1000000

FIXTURE(interrupt) {
	int cpus[2];
};

FIXTURE_SETUP(interrupt)
{
	REQUIRE(is_known_board(), "known-board");
	REQUIRE(!board_has("sampling-timer"), "interrupt");
	/* Unless the board has done so, this brings the second CPU online for the first time. */
	REQUIRE_TWO_CPUS(self->cpus);
}

FIXTURE_TEARDOWN(interrupt)
{
	restore_settings();
}

/* How many interrupts of the PMU, under either driver's name, one of two online CPUs has had. */
static unsigned long interrupts_of(int which)
{
	FILE *file = open_file("/proc/interrupts", "r");
	unsigned long counts[2], total = 0;
	char line[256];

	while (fgets(line, sizeof(line), file)) {
		if ((strstr(line, CHAINPMU_NAME) || strstr(line, "arm-pmu")) &&
		    sscanf(line, "%*d: %lu %lu", &counts[0], &counts[1]) == 2)
			total += counts[which];
	}
	fclose(file);
	return total;
}

TEST_F_TIMEOUT(interrupt, arrives_on_the_cpu_that_overflows, 120)
{
	struct perf_event_attr attr = with_period(user_event(CPU_CYCLES, false), PERIOD);

	for (int which = 0; which < 2; which++) {
		unsigned long here = interrupts_of(which), there = interrupts_of(!which);
		int cpu = self->cpus[which];
		struct ring ring;

		ASSERT_TRUE(view_cpu(cpu).shared ? view_sampling(cpu).by_in_tree :
						   view_sampling(cpu).by_overflow);

		move_to_cpu(cpu);
		ring = open_ring(attr, THIS_TASK, cpu);
		control(ring.fd, PERF_EVENT_IOC_ENABLE);
		spin_until_counted(ring.fd, 100 * PERIOD);
		control(ring.fd, PERF_EVENT_IOC_DISABLE);
		EXPECT_LE(10, summarize(&ring).samples);
		EXPECT_LE(here + 10, interrupts_of(which));
		EXPECT_EQ(there, interrupts_of(!which));
	}
}

TEST_F(interrupt, caps_say_which_it_is)
{
	const char *lines = board_has("spi") ? "0:SPI10 1:SPI11" : "0-1:PPI7";

	EXPECT_EQ(1, CAP("interrupt"));
	EXPECT_STREQ(board_has("found-interrupt") ? "found" : "firmware",
		     read_text(CHAINPMU_SYSFS_DIR "/caps/interrupt_source"));
	EXPECT_STREQ(board_has("acpi") ? "unknown" : lines,
		     read_text(CHAINPMU_SYSFS_DIR "/caps/interrupt_lines"));
	EXPECT_EQ(board_has("missing-cpus"), CAP("take_over"));
}

TEST_HARNESS_MAIN
