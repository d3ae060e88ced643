// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "machine.h"
#include "workload.h"

#define LOOP					\
	"1:	.rept	%c[length] - 2\n"	\
	"	nop\n"				\
	"	.endr\n"			\
	"	subs	%[left], %[left], #1\n"	\
	"	b.ne	1b\n"

void spin(__u64 iterations)
{
	asm volatile(LOOP : [left] "+r" (iterations) : [length] "i" (LOOP_LENGTH) : "cc");
}

__u64 count_loop(__u64 iterations)
{
	__u64 left = iterations;

	asm volatile("	mov	x8, %[prctl]\n"
		     "	mov	x0, %[enable]\n"
		     "	svc	#0\n"
		     LOOP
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
