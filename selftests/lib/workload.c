// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "machine.h"
#include "workload.h"

void spin(__u64 iterations)
{
	asm volatile(LOOP_ASM : [left] "+r" (iterations) : [length] "i" (LOOP_LENGTH) : "cc");
}

__u64 count_loop(__u64 iterations)
{
	__u64 left = iterations;

	asm volatile("	mov	x8, %[prctl]\n"
		     "	mov	x0, %[enable]\n"
		     "	svc	#0\n"
		     LOOP_ASM
		     "	mov	x0, %[disable]\n"
		     "	svc	#0\n"
		     : [left] "+r" (left)
		     : [length] "i" (LOOP_LENGTH), [prctl] "i" (SYS_prctl),
		       [enable] "i" (PR_TASK_PERF_EVENTS_ENABLE),
		       [disable] "i" (PR_TASK_PERF_EVENTS_DISABLE)
		     : "x0", "x8", "cc", "memory");

	/* The last MOV and SVC are counted too. */
	return iterations * LOOP_LENGTH + 2;
}

static __u64 measure_iterations_per_ms(void)
{
	/* A governor takes some tens of milliseconds to raise the clock. */
	const __u64 batch = 1000, ms = 1000000, end = now_ns() + 50 * ms;
	__u64 fastest = ~0ULL, start;

	while ((start = now_ns()) < end || fastest == ~0ULL) {
		__u64 time;

		spin(batch);
		time = now_ns() - start;
		fastest = MIN(fastest, time);
	}
	/* Rounding hides the cost of reading the clock. */
	return roundup(batch * ms / fastest + 1, 100);
}

__u64 iterations_lasting(unsigned int milliseconds)
{
	static __u64 per_ms;

	if (!per_ms)
		per_ms = measure_iterations_per_ms();
	return milliseconds * per_ms;
}

void spin_until_counted(int fd, __u64 events)
{
	__u64 count = read_count(fd), goal = count + events, iterations = 1;

	while (count < goal) {
		__u64 before = count;

		spin(iterations);
		count = read_count(fd);
		if (count == before)
			return;
		/* Halfway at the pace just seen, since that may change. */
		if (count < goal)
			iterations = iterations * (goal - count) / (count - before) / 2 + 1;
	}
}

pid_t start_spinner(void)
{
	pid_t parent = getpid(), child = fork();

	if (child < 0)
		err(EXIT_FAILURE, "fork");
	if (child)
		return child;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent)
		_exit(EXIT_SUCCESS);
	for (;;)
		spin(1000);
}

__u64 stride_from(__u64 count)
{
	__u64 past = count % (WRAP / 2);

	return (past < WRAP / 4 ? past : WRAP / 2 - past) / 2 / LOOP_LENGTH + 1;
}

__s64 group_skew(struct perf_event_attr attr, int cpu)
{
	int leader = open_event(unfiltered(attr), THIS_TASK, cpu, NO_GROUP);
	int member = open_event(unfiltered(attr), THIS_TASK, cpu, leader);
	__s64 skew;

	control(leader, PERF_EVENT_IOC_ENABLE);
	for (int i = 0; i < 20; i++)
		usleep(1000);
	control(leader, PERF_EVENT_IOC_DISABLE);

	if (!read_count(leader))
		errx(EXIT_FAILURE, "the group counted nothing");
	skew = read_count(leader) - read_count(member);
	close(member);
	close(leader);
	return skew;
}

bool groups_can_be_simultaneous(int cpu)
{
	return !view_cpu(cpu).shared || !group_skew(in_tree_event(INST_RETIRED, cpu), cpu);
}

void reap(pid_t child)
{
	int status;

	if (child < 0 || waitpid(child, &status, 0) != child)
		err(EXIT_FAILURE, "waiting for a child");
	if (status)
		errx(EXIT_FAILURE, "a child ended with status %#x", status);
}

void run_known_program(const char *cgroup)
{
	char path[PATH_MAX];
	pid_t child = fork();

	if (child) {
		reap(child);
		return;
	}

	if (cgroup) {
		snprintf(path, sizeof(path), "%s/cgroup.procs", cgroup);
		write_text(path, "0");
	}
	execl(KNOWN_PROGRAM, KNOWN_PROGRAM, NULL);
	err(EXIT_FAILURE, KNOWN_PROGRAM);
}
