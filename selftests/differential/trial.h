/* SPDX-License-Identifier: GPL-2.0 */
/* A trial opens a mix of events, runs a plan for it, and compares what was read with the plan. */
#ifndef DIFFERENTIAL_TRIAL_H
#define DIFFERENTIAL_TRIAL_H

#include <stdatomic.h>

#include "plan.h"

struct conditions {
	unsigned int room;		/* event counters that the task can have */
	enum migration migration;
	int cpus[2];
	bool allows_direct_reads;
};

/* How many readings had full coverage, and equalled a known count that was not 0. */
struct matches {
	atomic_uint ours, others, members, samplers, direct_reads;
	atomic_uint after_reset, after_fork, after_exec, after_migration;
};

/* Runs once in a task, which it ends with a failure if a count is wrong. Adds to @matches. */
void run_trial(const struct conditions *conditions, struct matches *matches);

#endif
