/* SPDX-License-Identifier: GPL-2.0 */
/* A mix is a random set of events on the calling task. All count user mode only. */
#ifndef DIFFERENTIAL_MIX_H
#define DIFFERENTIAL_MIX_H

#include "reader.h"

/* A larger PMU withholds some of its counters from groups that are read directly. */
#define MAX_ROOM	8
#define MAX_EVENTS	(2 * MAX_ROOM)

struct event {
	struct perf_event_attr attr;
	struct reader reader;		/* has a page only if the event is a reader or a sampler */
	struct event *leader;		/* itself, unless it has joined a group */
	bool is_ours;			/* opened with chainpmu's type */
	bool is_reader;
	bool is_known;			/* false for cycles on a real core */
	unsigned int per_instruction;	/* what an instruction adds to the count */
};

struct mix {
	struct event events[MAX_EVENTS];
	unsigned int size;
	bool is_crowded;		/* may need more counters than there are */
};

/* An event for the in-tree driver. Where there is none, a raw event, which chainpmu then takes. */
struct perf_event_attr other_event(unsigned int number);

/* @room is the number of event counters that the task can have. Leaders start disabled. */
void open_mix(struct mix *mix, unsigned int room);

void print_mix(const struct mix *mix);

#endif
