// SPDX-License-Identifier: GPL-2.0
/*
 * usage: stress [--jumpy] SEED SCENARIO=SIZE...
 * Runs the scenarios in order until one fails, with the modules in the current
 * folder, and prints TAP. It is for emulated boards, where a cycle is a nanosecond.
 * --jumpy is for QEMU without -icount, where an overflow can disturb any counter
 * and a patch to the kernel's code can get lost.
 */

#include <signal.h>
#include <sys/wait.h>
#include <time.h>

#include "kernel.h"
#include "patches.h"
#include "scenarios.h"
#include "stress.h"
#include "watch.h"

#define HANG_SECONDS		180
#define POLLS_PER_SECOND	10

static const struct scenario {
	const char *name;
	void (*run)(unsigned int size);
} scenarios[] = {
	{ "failed_allocations", stress_failed_allocations },
	{ "failed_registrations", stress_failed_registrations },
	{ "reload", stress_reload },
	{ "load_offline", stress_load_offline },
	{ "leftovers", stress_leftovers },
	{ "unload", stress_unload },
	{ "hotplug", stress_hotplug },
	{ "idle", stress_idle },
	{ "suspend", stress_suspend },
	{ "hibernate", stress_hibernate },
	{ "in_tree_sampling", stress_in_tree_sampling },
	{ "exhaustion", stress_exhaustion },
	{ "user_access", stress_user_access },
	{ "rival_module", stress_rival_module },
	{ "long_stall", stress_long_stall },
	{ "guest", stress_guest },
	{ "random_calls", stress_random_calls },
	{ "many_events", stress_many_events },
	{ "many_tasks", stress_many_tasks },
	{ "leaks", stress_leaks },
};

/* The group belongs to the in-tree driver wherever that has the CPU. */
static void expect_full_group_to_run(int cpu)
{
	struct perf_event_attr attr = unfiltered(view_cpu(cpu).shared ?
		in_tree_event(CPU_CYCLES, cpu) : user_event(CPU_CYCLES, false));
	unsigned int size = CAP("counters") + CAP("cycle_counter");
	struct watch group[MAX_COUNTERS];

	for (unsigned int i = 0; i < size; i++) {
		attr.pinned = !i;
		group[i] = watch(open_event(attr, ANY_TASK, cpu, i ? group[0].fd : NO_GROUP));
	}
	control(group[0].fd, PERF_EVENT_IOC_ENABLE);

	while (size--) {
		if (!advance(&group[size]))
			fail("a full group of type %u does not count on CPU%d", attr.type, cpu);
		close(group[size].fd);
	}
}

static void run_and_inspect(const struct scenario *scenario, unsigned int size)
{
	pid_t child;

	ensure_loaded();
	in_tree_samples = view_sampling(0).by_in_tree;
	/* Its exit closes whatever it has left open. */
	child = fork();
	if (!child) {
		scenario->run(size);
		restore_settings();
		exit(EXIT_SUCCESS);
	}
	reap(child);

	ensure_loaded();
	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		if (counters_held_by(cpu, CHAINPMU_NAME))
			fail("the module still holds a counter of CPU%d", cpu);
		/* That is how a bit looks that we have left in its used_mask. */
		if (counters_held_by(cpu, "in-tree") || !cycle_counter_is_free(cpu))
			fail("a counter of CPU%d is still reserved", cpu);
		expect_full_group_to_run(cpu);
	}
}

static bool passes(const struct scenario *scenario, unsigned int size)
{
	unsigned int jumps;
	int status = -1;
	pid_t child;

	heartbeat();
	child = fork();
	if (child < 0)
		fail_with_errno("fork");
	if (!child) {
		setpgid(0, 0);
		run_and_inspect(scenario, size);
		exit(EXIT_SUCCESS);
	}

	while (!waitpid(child, &status, WNOHANG)) {
		if (note_silence() > HANG_SECONDS * POLLS_PER_SECOND) {
			warnx("no progress for %d seconds", HANG_SECONDS);
			show_blocked_tasks();
			break;
		}
		usleep(1000000 / POLLS_PER_SECOND);
	}
	kill(-child, SIGKILL);
	jumps = take_jumps();
	if (jumps)
		printf("# %u jumps of a count, not judged without -icount\n", jumps);
	return log_is_clean() && !status;
}

static const struct scenario *parse(const char *argument, unsigned int *size)
{
	char name[32];

	if (sscanf(argument, "%31[a-z_]=%u", name, size) == 2 && *size) {
		for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
			if (!strcmp(name, scenarios[i].name))
				return &scenarios[i];
		}
	}
	fail("'%s' is not SCENARIO=SIZE", argument);
}

int main(int argc, char **argv)
{
	bool jumpy = argc > 1 && !strcmp(argv[1], "--jumpy");
	unsigned int seed, size;

	argc -= jumpy;
	argv += jumpy;
	if (argc < 3)
		fail("usage: stress [--jumpy] SEED SCENARIO=SIZE...");
	if (!is_emulated_board())
		fail("this takes CPUs offline and suspends the machine: run it with 'make stress'");
	seed = strtoul(argv[1], NULL, 10);
	prepare_scenarios(jumpy);
	if (jumpy)
		patch_safely(hold_common_hooks);

	setlinebuf(stdout);
	printf("TAP version 13\n1..%d\n# seed %u\n", argc - 2, seed);
	for (int i = 2; i < argc; i++) {
		const struct scenario *scenario = parse(argv[i], &size);
		time_t start = time(NULL);

		/* A scenario makes the same choices whichever others run before it. */
		srandom(seed);
		if (!passes(scenario, size)) {
			printf("not ok %d %s\nBail out!\n", i - 1, argv[i]);
			return EXIT_FAILURE;
		}
		printf("ok %d %s # %ld s\n", i - 1, argv[i], time(NULL) - start);
	}
	return EXIT_SUCCESS;
}
