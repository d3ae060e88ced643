// SPDX-License-Identifier: GPL-2.0
/* Another module stops the PMU as it unloads. */

#include "kernel.h"
#include "scenarios.h"
#include "stress.h"
#include "watch.h"

static void let_rival_come_and_go(void)
{
	if (insert_module("squatter", "stops_pmu") || remove_module("squatter"))
		fail("cannot load and unload the squatter");
}

static struct watch count_cpu(int cpu)
{
	return watch(open_event(unfiltered(any_counter()), ANY_TASK, cpu, NO_GROUP));
}

static void expect_to_count(struct watch *counter, const char *which)
{
	advance(counter);
	spin(1000);
	if (!advance(counter))
		fail("an event that was opened %s counts nothing", which);
}

void stress_rival_module(unsigned int rounds)
{
	while (rounds--) {
		int cpu = below(nr_cpus);
		struct watch counters[2];

		move_to_cpu(cpu);
		let_rival_come_and_go();
		counters[0] = count_cpu(cpu);
		expect_to_count(&counters[0], "afterwards");

		/* The second is on an event counter. */
		counters[1] = count_cpu(cpu);
		let_rival_come_and_go();
		for (size_t i = 0; i < COUNT_OF(counters); i++) {
			expect_to_count(&counters[i], "before");
			close(counters[i].fd);
		}

		usleep(20000);
		if (!log_has("something else has reprogrammed the PMU"))
			fail("counts were lost in silence");
		heartbeat();
	}
	expect_only_complaints(NULL);
}
