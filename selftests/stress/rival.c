// SPDX-License-Identifier: GPL-2.0
/* Another module resets the PMU as it loads, and stops it as it unloads. */

#include "kernel.h"
#include "reader.h"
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

static void expect_warning(void)
{
	usleep(20000);
	if (!log_has("something else has reprogrammed the PMU"))
		fail("counts were spoilt in silence");
	expect_only_complaints(NULL);
}

static void survive_a_stop(int cpu)
{
	struct watch counters[2];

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
	expect_warning();
}

/* Where the in-tree driver looks after user access, it closes what others have opened. */
static void expect_its_access_to_stay(int cpu)
{
	struct reader reader;

	if (view_cpu(cpu).shared && kernel_is_at_least("5.17"))
		return;
	/* So does a power-down. */
	if (power_downs(cpu))
		return;

	reader = start_reader(any_counter());
	unmap_ring(reader.page);
	close(reader.fd);
	if (reading_a_counter_traps())
		fail("a reader has taken away the access that the other module gave");
}

static void survive_a_reset(int cpu)
{
	struct watch counter = count_cpu(cpu);

	spin(1000000);
	advance(&counter);
	if (insert_module("squatter", "resets_pmu stops_pmu"))
		fail("cannot load the squatter");
	if ((__s64)advance(&counter) < 0)
		fail("a reset has taken a count back");
	close(counter.fd);

	expect_its_access_to_stay(cpu);
	remove_module("squatter");
	expect_warning();
}

void stress_rival_module(unsigned int rounds)
{
	while (rounds--) {
		int cpu = below(nr_cpus);

		move_to_cpu(cpu);
		survive_a_stop(cpu);
		survive_a_reset(cpu);
		heartbeat();
		/* The warning is limited to ten in five seconds. */
		if (rounds)
			sleep(5);
	}
}
