// SPDX-License-Identifier: GPL-2.0
/*
 * rmmod while something may still point to the module. Each case leaves such a
 * thing behind. Whether rmmod then succeeds or not, using it must be safe.
 */

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

#include "kernel.h"
#include "scenarios.h"
#include "stress.h"
#include "watch.h"

/* Longer than the module waits before it looks again whether it is needed. */
#define PATIENCE_MS	400

struct remains {
	int fd;
	struct perf_event_mmap_page *ring;
	pid_t task;
	bool holds_module;
};

/* It forks and exits on SIGCONT, and its child lives a little longer. */
static pid_t start_sleeper(void)
{
	pid_t pid = fork();

	if (pid < 0)
		fail_with_errno("fork");
	if (pid) {
		waitpid(pid, NULL, WUNTRACED);
		return pid;
	}

	raise(SIGSTOP);
	if (!fork())
		fidget();
	fidget();
	_exit(EXIT_SUCCESS);
}

static void finish(pid_t sleeper)
{
	kill(sleeper, SIGCONT);
	reap(sleeper);
}

/* Returns a software event that shared a group with one of ours, as its leader or its member. */
static int make_orphan(pid_t pid, int cpu, bool inherit)
{
	struct perf_event_attr software = software_event(PERF_COUNT_SW_PAGE_FAULTS);
	struct perf_event_attr ours = any_counter();
	int orphan, fd;

	software.disabled = 0;
	software.inherit = inherit;
	ours.inherit = inherit;
	if (one_in(2)) {
		fd = open_event(ours, pid, cpu, NO_GROUP);
		orphan = open_event(software, pid, cpu, fd);
	} else {
		orphan = open_event(software, pid, cpu, NO_GROUP);
		fd = open_event(ours, pid, cpu, orphan);
	}
	close(fd);
	return orphan;
}

static void open_cpu_event(struct remains *remains)
{
	remains->fd = open_event(any_counter(), ANY_TASK, below(nr_cpus), NO_GROUP);
	remains->holds_module = true;
}

static void mapping_of_closed_event(struct remains *remains)
{
	struct perf_event_attr attr = in_tree_samples ? any_counter() : sampling(any_counter());
	int fd = open_event(attr, ANY_TASK, below(nr_cpus), NO_GROUP);

	remains->ring = map_ring(fd, 1);
	remains->holds_module = true;
	close(fd);
}

static void orphan_of_cpu(struct remains *remains)
{
	remains->fd = make_orphan(ANY_TASK, below(nr_cpus), false);
}

static void orphan_of_offline_cpu(struct remains *remains)
{
	int cpu = below(nr_cpus);

	remains->fd = make_orphan(ANY_TASK, cpu, false);
	set_online(cpu, false);
}

static void open_refused_by_module(struct remains *remains)
{
	remains->task = start_sleeper();
	if (try_open(user_event(CHAIN, false), remains->task, ANY_CPU, NO_GROUP, 0) != -EINVAL)
		fail("CHAIN was not refused");
}

/* The perf core compares the CPUs after the module has accepted the event. */
static void open_refused_by_core(struct remains *remains)
{
	remains->task = start_sleeper();
	remains->fd = open_event(software_event(PERF_COUNT_SW_DUMMY), remains->task, 0, NO_GROUP);
	if (try_open(any_counter(), remains->task, 1, remains->fd, 0) != -EINVAL)
		fail("a group on two CPUs was not refused");
}

static void sleeping_task(struct remains *remains)
{
	remains->task = start_sleeper();
	close(open_event(any_counter(), remains->task, ANY_CPU, NO_GROUP));
}

static void forked_task(struct remains *remains)
{
	struct perf_event_attr attr = sampling(any_counter());
	int fd;

	attr.inherit = 1;
	fd = open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP);
	/* The child shares the descriptor, so the event lasts as long as it does. */
	remains->task = start_sleeper();
	close(fd);
}

static void exiting_task(struct remains *remains)
{
	struct perf_event_attr attr = any_counter();
	int fd;

	attr.inherit = 1;
	remains->task = start_sleeper();
	fd = open_event(attr, remains->task, ANY_CPU, NO_GROUP);
	kill(remains->task, SIGCONT);
	fidget();
	close(fd);
}

static void event_of_exited_task(struct remains *remains)
{
	pid_t task = start_sleeper();

	remains->fd = open_event(any_counter(), task, ANY_CPU, NO_GROUP);
	remains->holds_module = true;
	finish(task);
}

static void orphan_of_sleeping_task(struct remains *remains)
{
	remains->task = start_sleeper();
	remains->fd = make_orphan(remains->task, ANY_CPU, one_in(2));
}

static void orphan_of_exited_task(struct remains *remains)
{
	pid_t task = start_sleeper();

	remains->fd = make_orphan(task, ANY_CPU, one_in(2));
	finish(task);
}

#define CASE(leave, counts_task)	{ #leave, leave, counts_task }

/* Those that count a task come last: an old kernel then keeps the module for good. */
static const struct unload_case {
	const char *name;
	void (*leave)(struct remains *remains);
	bool counts_task;
} cases[] = {
	CASE(open_cpu_event, false),
	CASE(mapping_of_closed_event, false),
	CASE(orphan_of_cpu, false),
	CASE(orphan_of_offline_cpu, false),
	CASE(open_refused_by_module, false),
	CASE(open_refused_by_core, true),
	CASE(sleeping_task, true),
	CASE(forked_task, true),
	CASE(exiting_task, true),
	CASE(event_of_exited_task, true),
	CASE(orphan_of_sleeping_task, true),
	CASE(orphan_of_exited_task, true),
};

static bool unloads_soon(void)
{
	for (int waited = 0; waited < PATIENCE_MS; waited += 20) {
		if (!remove_module(CHAINPMU_NAME))
			return true;
		usleep(20000);
	}
	return false;
}

static void use_and_release(struct remains *remains)
{
	bring_all_cpus_online();
	if (remains->task)
		finish(remains->task);
	if (remains->ring) {
		drain(remains->ring, false);
		unmap_ring(remains->ring);
	}
	if (remains->fd < 0)
		return;

	control(remains->fd, PERF_EVENT_IOC_DISABLE);
	control(remains->fd, PERF_EVENT_IOC_ENABLE);
	control(remains->fd, PERF_EVENT_IOC_RESET);
	poll(&(struct pollfd) { .fd = remains->fd, .events = POLLIN }, 1, 0);
	read_event(remains->fd);
	close(remains->fd);
}

static void try_case(const struct unload_case *unload_case)
{
	bool pinned = unload_case->counts_task && !can_unload_after_counting_a_task();
	struct remains remains = { .fd = -1 };
	bool unloaded;

	ensure_loaded();
	unload_case->leave(&remains);
	unloaded = unloads_soon();
	printf("# %s: %s\n", unload_case->name, unloaded ? "unloaded" : "refused");
	if (unloaded && (pinned || remains.holds_module))
		fail("rmmod should have been refused");
	use_and_release(&remains);

	if (!pinned)
		unload();
	else if (remove_module(CHAINPMU_NAME) != -EWOULDBLOCK)
		fail("rmmod was not refused on a kernel that cannot unload");
	else if (!log_has("stays loaded until reboot"))
		fail("the log does not say why rmmod is refused");
	heartbeat();
}

void stress_unload(unsigned int rounds)
{
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		for (unsigned int round = 0; round < rounds; round++)
			try_case(&cases[i]);
	}
}
