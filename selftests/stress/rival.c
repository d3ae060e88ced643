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

static void expect_warning(const char *text)
{
	usleep(20000);
	if (!log_has(text))
		fail("the log does not say '%s'", text);
	expect_only_complaints(NULL);
}

/* A cycle is a nanosecond, so a count has nothing in it but what its running time stands for. */
static void expect_loss_to_show(struct watch *counter)
{
	advance(counter);
	if (counter->last.running >= counter->last.enabled)
		fail("an event that has lost counts has lost no running time");
	if (counter->last.count > counter->last.enabled + WRAP / 16)
		count_jumped("a reset has passed for a wrap", 0, counter->last.count);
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
		expect_loss_to_show(&counters[i]);
		close(counters[i].fd);
	}
	expect_warning("has reprogrammed the PMU");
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
	/* On each of two CPUs, the second is on an event counter. */
	struct watch counters[4];

	for (size_t i = 0; i < COUNT_OF(counters); i++)
		counters[i] = count_cpu((cpu + i / 2) % nr_cpus);
	spin(1000000);
	for (size_t i = 0; i < COUNT_OF(counters); i++)
		advance(&counters[i]);

	if (insert_module("squatter", "resets_pmu stops_pmu"))
		fail("cannot load the squatter");
	for (size_t i = 0; i < COUNT_OF(counters); i++) {
		expect_loss_to_show(&counters[i]);
		close(counters[i].fd);
	}

	expect_its_access_to_stay(cpu);
	remove_module("squatter");
	expect_warning("has reset a counter");
}

/* Never leaves user mode, so that it reads at once after any interrupt. */
static void read_directly_until(atomic_int *done, atomic_int *is_reading)
{
	struct perf_event_attr attr = user_event(CPU_CYCLES, false);
	struct reader reader;
	__u64 own = 0, count = 0;

	open_event(own_cycles(), THIS_TASK, ANY_CPU, NO_GROUP);
	reader = start_reader(attr);
	spin(100000);
	while (!*done) {
		__u64 last_own = own, last_count = count;

		own = read_pmccntr();
		count = read_directly(&reader);
		expect_no_step_back("PMCCNTR_EL0 went back", last_own, own);
		expect_no_step_back("a direct read went back", last_count, count);
		*is_reading = true;
		spin(10);
	}
}

static void hide_a_reset_from_a_reader(int cpu)
{
	atomic_int *flags = shared_memory(2 * sizeof(*flags));
	atomic_int *done = flags, *is_reading = flags + 1;
	pid_t reader;

	override_text(USER_ACCESS, "1");
	reader = fork();
	if (!reader) {
		move_to_cpu((cpu + 1) % nr_cpus);
		read_directly_until(done, is_reading);
		_exit(EXIT_SUCCESS);
	}
	while (!*is_reading)
		usleep(1000);

	if (insert_module("squatter", "resets_pmu stops_pmu"))
		fail("cannot load the squatter");
	usleep(1000);
	*done = true;
	reap(reader);
	remove_module("squatter");
	expect_warning("has reset a counter");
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
	expect_loss_to_show(&whole_cpu);
	close(whole_cpu.fd);
	expect_warning("has reset a counter");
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
		hide_a_reset_from_a_reader(cpu);
		survive_resets_in_a_slow_load(cpu);
		heartbeat();
	}
}
