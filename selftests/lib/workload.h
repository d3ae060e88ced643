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

/* Executes @iterations * LOOP_LENGTH instructions, and a few to call and return. */
void spin(__u64 iterations);

/*
 * Enables every event that this task has opened, loops, and disables them.
 * Returns exactly how many user-mode instructions that exposes them to.
 */
__u64 count_loop(__u64 iterations);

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
