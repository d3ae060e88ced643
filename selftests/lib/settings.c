// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"
#include "settings.h"

static struct override {
	char *path, *original;
	struct override *earlier;
} *overrides;

void override_text(const char *path, const char *text)
{
	struct override *override = malloc(sizeof(*override));

	*override = (struct override) { strdup(path), strdup(read_text(path)), overrides };
	overrides = override;
	write_text(path, text);
}

void restore_settings(void)
{
	cpu_set_t any_cpu;

	memset(&any_cpu, 0xff, sizeof(any_cpu));
	sched_setscheduler(0, SCHED_OTHER, &(struct sched_param) { 0 });

	for (; overrides; overrides = overrides->earlier) {
		/* The kernel warns of a task that is bound to a CPU which goes offline. */
		sched_setaffinity(0, sizeof(any_cpu), &any_cpu);
		write_text(overrides->path, overrides->original);
	}
}

static const char *online_path(int cpu)
{
	static char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpu);
	return path;
}

bool may_take_cpus_offline(void)
{
	return !strcmp(getenv("HOTPLUG") ?: "", "1");
}

bool can_go_offline(int cpu)
{
	return may_take_cpus_offline() && exists(online_path(cpu));
}

static bool bring_up(int cpu)
{
	if (can_go_offline(cpu))
		override_text(online_path(cpu), "1");
	return cpu_is_online(cpu);
}

bool bring_up_two_cpus(int cpus[2])
{
	cpus[0] = 0;
	cpus[1] = sysconf(_SC_NPROCESSORS_CONF) - 1;
	return cpus[1] && bring_up(cpus[0]) && bring_up(cpus[1]);
}

void run_alone_on(const int cpus[2], int which)
{
	bring_up(cpus[which]);
	move_to_cpu(cpus[which]);
	if (can_go_offline(cpus[!which]))
		override_text(online_path(cpus[!which]), "0");
}

static __u64 monopolized_at;

void monopolize_cpu(int cpu)
{
	const char *watchdog = "/proc/sys/kernel/watchdog_thresh";
	struct sched_param priority = { .sched_priority = 50 };
	char fair_server[64];

	/* Three safeguards that take a turn every few seconds. */
	override_text("/proc/sys/kernel/sched_rt_runtime_us", "-1");
	if (exists(watchdog))
		override_text(watchdog, "60");
	snprintf(fair_server, sizeof(fair_server),
		 "/sys/kernel/debug/sched/fair_server/cpu%d/runtime", cpu);
	if (exists(fair_server))
		override_text(fair_server, "0");

	if (sched_setscheduler(0, SCHED_FIFO, &priority))
		err(EXIT_FAILURE, "becoming a real-time task");
	monopolized_at = now_ns();
}

void nap_if_overdue(void)
{
	/* RCU reports a stall after 21 seconds. */
	if (now_ns() - monopolized_at < 15 * 1000000000ULL)
		return;
	usleep(100000);
	monopolized_at = now_ns();
}
