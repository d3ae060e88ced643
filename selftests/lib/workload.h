/* SPDX-License-Identifier: GPL-2.0 */
/* Work whose number of user-mode instructions is known. */
#ifndef SELFTESTS_WORKLOAD_H
#define SELFTESTS_WORKLOAD_H

#include <linux/types.h>
#include <sys/types.h>

#include "events.h"
#include "known_program.h"

/* Mostly NOPs, which an emulator passes through fast enough to wrap a counter in a second. */
#define LOOP_LENGTH	500ULL

/* The loop, for inline assembly that has the operands [left] and [length]. */
#define LOOP_ASM				\
	"1:	.rept	%c[length] - 2\n"	\
	"	nop\n"				\
	"	.endr\n"			\
	"	subs	%[left], %[left], #1\n"	\
	"	b.ne	1b\n"

/* Executes @iterations * LOOP_LENGTH instructions, and a few to call and return. */
void spin(__u64 iterations);

/*
 * Enables every event that this task has opened, loops, and disables them.
 * Returns exactly how many user-mode instructions that exposes them to.
 */
__u64 count_loop(__u64 iterations);

/*
 * How many iterations keep this CPU busy for about so long. The first call spins to find that
 * out, so make it before anything counts.
 */
__u64 iterations_lasting(unsigned int milliseconds);

/* Spins until an enabled event has counted @events more, or has stopped. */
void spin_until_counted(int fd, __u64 events);

/* Forks a child that spins until it is killed, or its parent ends. */
pid_t start_spinner(void);

/* How far to spin from @count: steps halve on the way to a multiple of 2^31, and double after. */
__u64 stride_from(__u64 count);

/* By how much two members of a group differ at all levels, after some context switches. */
__s64 group_skew(struct perf_event_attr attr, int cpu);

/* False where even the in-tree driver's own groups are skewed. */
bool groups_can_be_simultaneous(int cpu);

/* Waits for a child, which must succeed. */
void reap(pid_t child);

/* Runs KNOWN_PROGRAM in a child, after joining the folder @cgroup unless that is NULL. */
void run_known_program(const char *cgroup);

#endif
