// SPDX-License-Identifier: GPL-2.0
/* A task that moves between two types of core. */

#include "selftest.h"

/* Cortex-A53 counts line fills with it, and no other core's list is known to agree. */
#define CORE_SPECIFIC	0xc2

FIXTURE(mixed) {
	int cpus[2];
	unsigned int types[2];
};

FIXTURE_SETUP(mixed)
{
	REQUIRE_TWO_CPUS(self->cpus);
	for (int which = 0; which < 2; which++)
		self->types[which] = view_cpu(self->cpus[which]).core_type;
	REQUIRE(self->types[0] != self->types[1], "mixed-cores");
}

FIXTURE_TEARDOWN(mixed)
{
	restore_settings();
}

static struct perf_event_attr tied(unsigned int event, unsigned int core_type)
{
	struct perf_event_attr attr = user_event(event, false);

	CHAINPMU_SET(&attr, CHAINPMU_CORE_TYPE, core_type);
	return attr;
}

TEST_F(mixed, tied_events_divide_the_one_count_exactly)
{
	int whole = open_event(user_event(INST_RETIRED, false), THIS_TASK, ANY_CPU, NO_GROUP);
	__u64 expected[2];
	int parts[2];

	REQUIRE_COUNTERS(2);
	for (int which = 0; which < 2; which++)
		parts[which] = open_event(tied(INST_RETIRED, self->types[which]), THIS_TASK,
					  ANY_CPU, NO_GROUP);
	for (int which = 0; which < 2; which++) {
		run_alone_on(self->cpus, which);
		expected[which] = count_loop(1000 * (1 + which));
	}

	EXPECT_TRUE(count_is(expected[0] + expected[1], read_count(whole)));
	for (int which = 0; which < 2; which++) {
		struct reading part = read_event(parts[which]);

		EXPECT_TRUE(count_is(expected[which], part.count));
		/* Or tools would scale it up. */
		EXPECT_EQ(part.enabled, part.running);
	}
}

TEST_F(mixed, a_tied_event_takes_no_counter_elsewhere)
{
	control(open_event(tied(CORE_SPECIFIC, self->types[0]), THIS_TASK, ANY_CPU, NO_GROUP),
		PERF_EVENT_IOC_ENABLE);
	for (int which = 0; which < 2; which++) {
		run_alone_on(self->cpus, which);
		EXPECT_EQ(!which, counters_held_by(self->cpus[which], CHAINPMU_NAME));
	}
}

TEST_F(mixed, an_untied_number_is_refused_with_the_way_to_tie_it)
{
	struct perf_event_attr attr = user_event(CORE_SPECIFIC, false);
	int log = follow_kernel_log();

	/* Earlier tests may have used up the log's allowance, which lasts five seconds. */
	sleep(6);
	EXPECT_EQ(-EINVAL, try_open(attr, THIS_TASK, ANY_CPU, NO_GROUP, 0));
	EXPECT_TRUE(refusal_was_logged(log, "chainpmu/event=0xc2,core_type=0x"));
	EXPECT_LE(0, try_open(attr, THIS_TASK, self->cpus[1], NO_GROUP, 0));
}

TEST_HARNESS_MAIN
