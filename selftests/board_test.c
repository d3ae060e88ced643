// SPDX-License-Identifier: GPL-2.0
/* An emulated board is what boards.conf says, or the other tests would prove less there. */

#include "selftest.h"

static bool board_has_counters(unsigned int count)
{
	char feature[32];

	snprintf(feature, sizeof(feature), "%u-counters", count);
	return board_has(feature);
}

TEST(has_as_many_counters_as_it_says)
{
	int cpu = stay_on_this_cpu();
	unsigned int counters = counters_held_by(cpu, "free") + counters_held_by(cpu, "in-tree");

	REQUIRE(is_known_board(), "known-board");
	EXPECT_TRUE(board_has_counters(counters) && !board_has_counters(counters + 1))
		TH_LOG("it has %u", counters);
	EXPECT_EQ(counters, CAP("counters"));
}

TEST(takes_as_many_cycles_for_an_instruction_as_it_says)
{
	__u64 cycles_per_instruction, instructions;
	int cycles;

	REQUIRE(is_known_board(), "known-board");
	ASSERT_NE(NULL, getenv("BOARD_CYCLES_PER_INSTRUCTION"));
	cycles_per_instruction = atoi(getenv("BOARD_CYCLES_PER_INSTRUCTION"));
	EXPECT_EQ(board_has("uneven"), cycles_per_instruction != 1);

	cycles = open_event(user_event(CPU_CYCLES, false), THIS_TASK, ANY_CPU, NO_GROUP);
	instructions = count_loop(1000);
	EXPECT_EQ(cycles_per_instruction * instructions, read_count(cycles));
}

TEST_HARNESS_MAIN
