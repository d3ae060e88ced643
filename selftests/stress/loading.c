// SPDX-License-Identifier: GPL-2.0
/* Loading and unloading over and over, also with CPUs offline. No task is ever counted here. */

#include <fcntl.h>

#include "kernel.h"
#include "roles.h"
#include "scenarios.h"
#include "stress.h"
#include "watch.h"

/* Made while the module is loaded. Its type number stays the same from load to load. */
static struct perf_event_attr racing_event;

static void race_to_open(void)
{
	struct perf_event_attr attr = one_in(2) ? racing_event : sampling(racing_event);
	bool on_task = can_unload_after_counting_a_task() && one_in(2);
	struct watch counter;

	if (one_in(4))
		CHAINPMU_SET(&attr, CHAINPMU_EVENT, CHAIN);
	counter = watch(on_task ? try_open(attr, THIS_TASK, ANY_CPU, NO_GROUP, 0) :
				  try_open(attr, ANY_TASK, below(nr_cpus), NO_GROUP, 0));
	if (counter.fd >= 0) {
		achieved(!!advance(&counter));
		close(counter.fd);
	}
	usleep(below(20000));
}

/*
 * Each change arms the perf core's timer on every CPU, and unloading frees those. The core has
 * no timers yet while a PMU registers, so this waits until the module has made its last file.
 */
static void race_to_arm_multiplexing(void)
{
	int fd = open(MUX_INTERVAL, O_WRONLY);

	if (fd < 0)
		return;
	if (!exists("/sys/kernel/debug/" CHAINPMU_NAME "/cpus")) {
		close(fd);
		return;
	}

	achieved(dprintf(fd, "%u", 4 + below(4)) > 0);
	usleep(below(20000));
	achieved(dprintf(fd, "%u", 4 + below(4)) > 0);
	close(fd);
}

/* More events than counters, so that every timer is running when they close. */
static void overbook(int cpu)
{
	struct watch counters[10];

	for (size_t i = 0; i < COUNT_OF(counters); i++) {
		struct perf_event_attr attr = unfiltered(any_counter());

		counters[i] = watch(open_event(i == 1 ? sampling(attr) : attr, ANY_TASK, cpu,
					       NO_GROUP));
	}
	while (!advance(&counters[0]))
		usleep(1000);
	if (remove_module(CHAINPMU_NAME) != -EWOULDBLOCK)
		fail("rmmod was not refused while events were open");
	for (size_t i = 0; i < COUNT_OF(counters); i++)
		close(counters[i].fd);
}

void stress_reload(unsigned int rounds)
{
	static const struct role opener = { "racing opens", race_to_open };
	static const struct role tuner = { "multiplexing changes", race_to_arm_multiplexing };

	racing_event = unfiltered(any_counter());
	hire(&opener);
	hire(&tuner);
	hire(&inspector);

	while (rounds--) {
		if (one_in(4))
			await_crew();
		if (!one_in(4))
			overbook(below(nr_cpus));
		unload();
		ensure_loaded();
		heartbeat();
	}
	await_crew();
	dismiss_crew();
}

static void take_some_cpus_offline(void)
{
	int survivor = below(nr_cpus), victim = (survivor + 1 + below(nr_cpus - 1)) % nr_cpus;

	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		if (cpu == victim || (cpu != survivor && one_in(2)))
			set_online(cpu, false);
	}
}

static void expect_samples_on(int cpu)
{
	struct perf_event_attr attr = unfiltered(any_counter());
	struct perf_event_mmap_page *ring;
	struct watch sampler;

	attr.sample_period = 1000000;
	sampler = watch(open_event(attr, ANY_TASK, cpu, NO_GROUP));
	ring = map_ring(sampler.fd, 1);
	while (!drain(ring, false))
		fidget();
	if (!advance(&sampler))
		fail("CPU%d gave samples but no count", cpu);
	unmap_ring(ring);
	close(sampler.fd);
}

void stress_load_offline(unsigned int rounds)
{
	bool shared[MAX_CPUS];

	for (int cpu = 0; cpu < nr_cpus; cpu++)
		shared[cpu] = view_cpu(cpu).shared;

	while (rounds--) {
		take_some_cpus_offline();
		unload();
		ensure_loaded();
		for (int cpu = 0; cpu < nr_cpus; cpu++) {
			if (!is_online(cpu) &&
			    try_open(any_counter(), ANY_TASK, cpu, NO_GROUP, 0) != -ENODEV)
				fail("an event on the offline CPU%d did not get ENODEV", cpu);
		}

		bring_all_cpus_online();
		for (int cpu = 0; cpu < nr_cpus; cpu++) {
			if (view_cpu(cpu).shared != shared[cpu])
				fail("CPU%d has changed hands", cpu);
			expect_samples_on(cpu);
		}
		heartbeat();
	}
}
