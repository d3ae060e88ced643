// SPDX-License-Identifier: GPL-2.0

#include <sys/mount.h>
#include <sys/stat.h>

#include "kernel.h"
#include "patches.h"
#include "stress.h"

#define SCHED_SWITCH_ID	"/sys/kernel/debug/tracing/events/sched/sched_switch/id"
#define FREEZER		"/tmp/freezer"

void patch_safely(void (*cause)(void))
{
	for (int cpu = 1; cpu < nr_cpus; cpu++)
		set_online(cpu, false);
	cause();
	bring_all_cpus_online();
}

/* Any task's event holds the scheduler's hooks. Each software event also has its own. */
static void hold_perf_hooks(void)
{
	open_event(software_event(PERF_COUNT_SW_CONTEXT_SWITCHES), THIS_TASK, ANY_CPU, NO_GROUP);
	open_event(software_event(PERF_COUNT_SW_PAGE_FAULTS), THIS_TASK, ANY_CPU, NO_GROUP);
}

/* The module attaches to it for direct readers: on old kernels, and on some KVM hosts. */
static void hold_switch_tracepoint(void)
{
	struct perf_event_attr attr;

	if (kernel_is_at_least("6.2") && !exists("/dev/kvm"))
		return;

	attr = software_event(read_number(SCHED_SWITCH_ID));
	attr.type = PERF_TYPE_TRACEPOINT;
	open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP);
}

static void make_folder(const char *path)
{
	if (mkdir(path, 0755) && errno != EEXIST)
		fail_with_errno("%s", path);
}

/* A frozen group holds the hooks that suspend uses, even if it is empty. */
static void hold_freezer_hooks(void)
{
	/* The kernels that are built from source lack it, and would log an attempt to mount it. */
	if (!file_mentions("/proc/cgroups", "freezer"))
		return;

	make_folder(FREEZER);
	if (mount("none", FREEZER, "cgroup", 0, "freezer"))
		fail_with_errno("mounting the freezer");

	make_folder(FREEZER "/empty");
	write_text(FREEZER "/empty/freezer.state", "FROZEN");
}

void hold_common_hooks(void)
{
	hold_perf_hooks();
	hold_switch_tracepoint();
	hold_freezer_hooks();
}
