/* SPDX-License-Identifier: GPL-2.0 */
/* A plan is a random script for a mix of events, with what each of its reads should find. */
#ifndef DIFFERENTIAL_PLAN_H
#define DIFFERENTIAL_PLAN_H

#include "mix.h"
#include "script.h"

enum migration {
	STAYS,
	MOVES_ITSELF,	/* between two CPUs that are online */
	IS_MOVED,	/* it stops itself, and its parent moves and continues it */
};

/* What an event has been through since it was last read. */
struct history {
	__u64 instructions;	/* while it was enabled, and since any reset */
	bool was_reset, saw_fork, saw_exec, saw_migration;
};

struct planned_read {
	const struct step *step;
	unsigned int event;
	struct history history;
	struct reading reading;		/* the script reads into this */
};

struct plan {
	const struct mix *mix;
	struct script script;
	struct planned_read reads[MAX_STEPS];
	unsigned int nr_reads;
	int child_statuses[MAX_STEPS];
	unsigned int nr_children;

	/* Of each event, at the end of the script so far. */
	bool is_enabled[MAX_EVENTS];
	struct history histories[MAX_EVENTS];
};

/* @plan must be zeroed. The script ends by reading every event, and leaves some enabled. */
void make_plan(struct plan *plan, const struct mix *mix, enum migration migration,
	       const int cpus[2]);

#endif
