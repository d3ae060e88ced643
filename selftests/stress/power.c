// SPDX-License-Identifier: GPL-2.0
/* CPUs that go offline, power down and suspend under live events. */

#include <fcntl.h>

#include "kernel.h"
#include "roles.h"
#include "scenarios.h"
#include "stress.h"
#include "watch.h"

#define WAKE_ALARM	"/sys/class/rtc/rtc0/wakealarm"
#define WAKEUP_COUNT	"/sys/power/wakeup_count"

void stress_hotplug(unsigned int rounds)
{
	int online = nr_cpus;

	hire_users();
	while (rounds--) {
		int cpu = below(nr_cpus);
		bool comes_up;

		if (online == 1 && is_online(cpu))
			cpu = (cpu + 1) % nr_cpus;
		comes_up = !is_online(cpu);
		set_online(cpu, comes_up);
		online += comes_up ? 1 : -1;

		heartbeat();
		if (one_in(4))
			await_crew();
	}
	bring_all_cpus_online();
	await_crew();
	dismiss_crew();
}

/* One event that counts and one that samples on each CPU, from beginning to end. */
static struct witness {
	struct watch counter, sampler;
	struct perf_event_mmap_page *ring;
} witnesses[MAX_CPUS];

static void place_witnesses(void)
{
	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		struct perf_event_attr attr = unfiltered(any_counter());
		struct witness *witness = &witnesses[cpu];

		attr.pinned = 1;
		witness->counter = watch(open_event(attr, ANY_TASK, cpu, NO_GROUP));
		attr.sample_period = 5000000;
		witness->sampler = watch(open_event(attr, ANY_TASK, cpu, NO_GROUP));
		witness->ring = map_ring(witness->sampler.fd, 1);
	}
}

static void expect_witnesses_to_go_on(void)
{
	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		struct witness *witness = &witnesses[cpu];

		move_to_cpu(cpu);
		advance(&witness->counter);
		advance(&witness->sampler);
		drain(witness->ring, false);
		while (!drain(witness->ring, false))
			spin(10000);
		if (!advance(&witness->counter) || !advance(&witness->sampler))
			fail("CPU%d has stopped counting", cpu);
	}
}

void stress_idle(unsigned int rounds)
{
	unsigned long long total = 0;

	place_witnesses();
	hire_users();
	while (rounds--) {
		int cpu = below(nr_cpus);
		unsigned long long before = power_downs(cpu);

		while (power_downs(cpu) == before)
			usleep(20000);
		total += power_downs(cpu) - before;
		expect_witnesses_to_go_on();
		await_crew();
	}
	dismiss_crew();
	printf("# at least %llu power-downs\n", total);
}

/* Returns false if the alarm came first, which then cannot leave the board asleep for ever. */
static bool sleep_until_alarm(unsigned int seconds)
{
	int state = open("/sys/power/state", O_WRONLY);
	char alarm[16];
	bool slept;

	snprintf(alarm, sizeof(alarm), "+%u", seconds);
	write_text(WAKE_ALARM, "0");
	write_text(WAKEUP_COUNT, read_text(WAKEUP_COUNT));
	write_text(WAKE_ALARM, alarm);

	slept = dprintf(state, "freeze") > 0;
	if (!slept && errno != EBUSY)
		fail_with_errno("suspending");
	close(state);
	return slept;
}

void stress_suspend(unsigned int rounds)
{
	place_witnesses();
	hire_users();
	while (rounds--) {
		for (unsigned int seconds = 2; !sleep_until_alarm(seconds); seconds++)
			;
		expect_witnesses_to_go_on();
		await_crew();
	}
	dismiss_crew();
}

/*
 * The emulator's firmware cannot suspend to RAM. A rehearsal of hibernation takes
 * the same last steps: all CPUs but one go offline, and that one prepares to lose power.
 */
void stress_hibernate(unsigned int rounds)
{
	hire_users();
	write_text("/sys/power/pm_test", "core");
	while (rounds--) {
		write_text("/sys/power/state", "disk");
		await_crew();
	}
	write_text("/sys/power/pm_test", "none");
	dismiss_crew();
}
