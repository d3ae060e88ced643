// SPDX-License-Identifier: GPL-2.0
/* What only another module can do to the driver, or see of it. */

#include "kernel.h"
#include "scenarios.h"
#include "stress.h"
#include "watch.h"

#define PARAMETERS	"/sys/module/squatter/parameters/"

/* A little more than a wrap, at a cycle a nanosecond. */
#define STALL_MS	"4400"

static void load_squatter(void)
{
	if (insert_module("squatter", "waits"))
		fail("cannot load the squatter");
}

static int count_cycles(struct perf_event_attr attr, int cpu)
{
	attr.disabled = 0;
	return open_event(attr, ANY_TASK, cpu, NO_GROUP);
}

void stress_long_stall(unsigned int rounds)
{
	struct perf_event_attr attr = user_event(CPU_CYCLES, false);

	load_squatter();
	move_to_cpu(0);
	while (rounds--) {
		/* The first is on the cycle counter, and the others are widened. */
		int fds[] = { count_cycles(unfiltered(attr), 0), count_cycles(unfiltered(attr), 0),
			      count_cycles(attr, 0) };

		spin(100000);
		write_text(PARAMETERS "stall_ms", STALL_MS);
		for (size_t i = 0; i < COUNT_OF(fds); i++) {
			struct reading reading = read_event(fds[i]);

			if (i != 1 && reading.running != reading.enabled)
				fail("an event that can have lost no wrap has lost running time");
			if (i != 2 && llabs((__s64)(reading.count - reading.running)) > WRAP / 100)
				fail("%llu cycles in a running time of %llu ns", reading.count,
				     reading.running);
			close(fds[i]);
		}
		heartbeat();
	}
	remove_module("squatter");
}

static void expect_controls(const char *expected, const char *when)
{
	const char *found = read_text(PARAMETERS "controls");

	if (strcmp(found + strlen(found) - strlen(expected), expected))
		fail("%s, PMCR_EL0.E and PMCCFILTR_EL0 are '%s'", when, found);
}

/* The modules that open the cycle counter to user space never write its filter. */
void stress_leftovers(unsigned int rounds)
{
	while (rounds--) {
		int cpu = below(nr_cpus);

		move_to_cpu(cpu);
		unload();
		load_squatter();
		ensure_loaded();
		expect_controls(" 0", "after the load");

		close(count_cycles(user_event(CPU_CYCLES, false), cpu));
		unload();
		expect_controls("0 0", "after unloading");
		remove_module("squatter");
		heartbeat();
	}
}
