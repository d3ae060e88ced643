// SPDX-License-Identifier: GPL-2.0
/* Competing with the in-tree driver for counters and for user access. */

#include "roles.h"
#include "scenarios.h"
#include "stress.h"
#include "watch.h"

static struct perf_event_attr in_tree_counter(void)
{
	struct perf_event_attr attr = unfiltered(in_tree_event(CPU_CYCLES, ANY_CPU));

	attr.disabled = 0;
	return attr;
}

static int any_shared_cpu(void)
{
	int cpu;

	do
		cpu = below(nr_cpus);
	while (!view_cpu(cpu).shared);
	return cpu;
}

/* A much shorter period keeps an emulated CPU in the in-tree driver's interrupt. */
static void sample_in_tree(void)
{
	struct perf_event_attr attr = in_tree_counter();
	struct perf_event_mmap_page *ring;
	struct watch sampler;

	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN;
	attr.sample_period = ONE_OF(250000, 500000, 1000000);
	sampler = watch(one_in(2) ? open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP) :
				    open_event(attr, ANY_TASK, any_shared_cpu(), NO_GROUP));
	ring = map_ring(sampler.fd, 8);
	for (int step = 0; step < 12; step++) {
		fidget();
		achieved(drain(ring, false));
	}
	unmap_ring(ring);
	close(sampler.fd);
}

void stress_in_tree_sampling(unsigned int rounds)
{
	static const struct role in_tree_sampler = { "in-tree samples", sample_in_tree };

	/* The kernel will lower it, and later scenarios want it back. */
	override_text(MAX_SAMPLE_RATE, "100000");
	for (int i = 0; i < 3; i++)
		hire(&in_tree_sampler);
	hire_users();
	while (rounds--)
		await_crew();
	dismiss_crew();
}

struct hoard {
	int fds[MAX_COUNTERS + 1];
	unsigned int size;
};

/* Opens pinned events until one gets no counter. */
static void take_all_counters(struct hoard *hoard, struct perf_event_attr attr, int cpu)
{
	struct watch latest;

	attr.pinned = 1;
	hoard->size = 0;
	do {
		if (hoard->size == COUNT_OF(hoard->fds))
			fail("CPU%d never runs out of counters", cpu);
		latest = watch(open_event(attr, ANY_TASK, cpu, NO_GROUP));
		hoard->fds[hoard->size++] = latest.fd;
	} while (advance(&latest));
}

static void give_back(struct hoard *hoard)
{
	while (hoard->size)
		close(hoard->fds[--hoard->size]);
}

/* Where the in-tree driver lacks the CPU, we are both sides. */
static struct perf_event_attr counter_of_side(bool in_tree, int cpu)
{
	return in_tree && view_cpu(cpu).shared ? in_tree_counter() : unfiltered(any_counter());
}

static void starve_and_recover(bool in_tree_first, int cpu)
{
	struct perf_event_attr late = counter_of_side(!in_tree_first, cpu);
	struct watch flexible, pinned;
	struct hoard hoard;

	take_all_counters(&hoard, counter_of_side(in_tree_first, cpu), cpu);
	flexible = watch(open_event(late, ANY_TASK, cpu, NO_GROUP));
	late.pinned = 1;
	pinned = watch(open_event(late, ANY_TASK, cpu, NO_GROUP));
	fidget();
	if (advance(&flexible) || advance(&pinned))
		fail("an event counts on CPU%d, whose counters are all taken", cpu);

	give_back(&hoard);
	while (!advance(&flexible))
		usleep(1000);
	control(pinned.fd, PERF_EVENT_IOC_ENABLE);
	if (!advance(&pinned))
		fail("a pinned event does not recover on CPU%d", cpu);
	close(pinned.fd);
	close(flexible.fd);
}

void stress_exhaustion(unsigned int rounds)
{
	struct hoard hoards[MAX_CPUS];

	for (unsigned int round = 0; round < rounds; round++) {
		starve_and_recover(round % 2, round / 2 % nr_cpus);
		heartbeat();
	}

	hire_users();
	for (unsigned int round = 0; round < rounds; round++) {
		for (int cpu = 0; cpu < nr_cpus; cpu++)
			take_all_counters(&hoards[cpu], counter_of_side(one_in(2), cpu), cpu);
		usleep(below(50000));
		for (int cpu = 0; cpu < nr_cpus; cpu++)
			give_back(&hoards[cpu]);
		await_crew();
	}
	dismiss_crew();
}

void stress_user_access(unsigned int rounds)
{
	set_user_access(true);
	hire_users();
	hire(&direct_reader);
	hire(&direct_reader);
	while (rounds--) {
		for (int flips = 0; flips < 10; flips++) {
			set_user_access(flips % 2);
			usleep(ONE_OF(0, 100, 5000, 30000));
		}
		await_crew();
	}
	dismiss_crew();
}
