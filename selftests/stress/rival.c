// SPDX-License-Identifier: GPL-2.0
/* Another module resets the PMU as it loads, and stops it as it unloads. */

#include <sched.h>

#include "crew.h"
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
	if (!log_has("counts in progress are wrong"))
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

/* The second is on an event counter, and is not counting when the other module resets that. */
static void count_between_naps(void)
{
	struct watch own[2];

	for (size_t i = 0; i < COUNT_OF(own); i++)
		own[i] = watch(open_event(unfiltered(user_event(CPU_CYCLES, false)), THIS_TASK,
					  ANY_CPU, NO_GROUP));
	for (size_t i = 0; i < COUNT_OF(own); i++)
		control(own[i].fd, PERF_EVENT_IOC_ENABLE);
	for (int turn = 0; turn < 1000; turn++) {
		sched_yield();
		for (size_t i = 0; i < COUNT_OF(own); i++)
			achieved(!!advance(&own[i]));
	}
	for (size_t i = 0; i < COUNT_OF(own); i++)
		close(own[i].fd);
}

/* Inherited by the worker, which reads it while the other module has yet to finish loading. */
static struct watch whole_cpu;

static void read_between_naps(void)
{
	if ((__s64)advance(&whole_cpu) < 0)
		fail("a reset during a load has taken a count back");
	achieved(1);
	sched_yield();
}

static void load_a_napper_beside(const struct role *role)
{
	hire(role);
	await_crew();
	if (insert_module("squatter", "naps") || remove_module("squatter"))
		fail("cannot load and unload the squatter");
	await_crew();
	dismiss_crew();
}

static void survive_resets_in_a_slow_load(int cpu)
{
	static const struct role counter = { "task counts", count_between_naps };
	static const struct role reader = { "CPU counts", read_between_naps };

	load_a_napper_beside(&counter);

	whole_cpu = count_cpu(cpu);
	load_a_napper_beside(&reader);
	close(whole_cpu.fd);
	expect_warning();
}

void stress_rival_module(unsigned int rounds)
{
	while (rounds--) {
		int cpu = below(nr_cpus);

		/* Each warning is limited to ten in five seconds. */
		sleep(5);
		move_to_cpu(cpu);
		survive_a_stop(cpu);
		survive_a_reset(cpu);
		survive_resets_in_a_slow_load(cpu);
		heartbeat();
	}
}
