/* SPDX-License-Identifier: GPL-2.0 */
/* The machine as sysfs and debugfs show it. */
#ifndef SELFTESTS_MACHINE_H
#define SELFTESTS_MACHINE_H

#include <stdbool.h>

#include "events.h"
#include "files.h"

#define CAP(name)	read_number(CHAINPMU_SYSFS_DIR "/caps/" name)

bool cpu_is_online(int cpu);
void move_to_cpu(int cpu);
int stay_on_this_cpu(void);

/* How often this task has been switched out. */
long context_switches(void);

/* How often the CPU has tried an idle state that may lose the PMU. */
unsigned long long power_downs(int cpu);

__u64 now_ns(void);

/* How many event counters an event takes. */
unsigned int counters_per_event(bool is_long);

/* Is there no in-tree driver on any CPU? */
bool is_only_core_pmu(void);

/* Do perf's generic and raw events that count a task on any CPU come to chainpmu? */
bool takes_generic_events(void);

/* As raw_user_event(), but sure to go to the in-tree driver of @cpu, which may be ANY_CPU. */
struct perf_event_attr in_tree_event(unsigned int event, int cpu);

/* Can this kernel let user space read counters? */
bool has_direct_reads(void);

/* Also by the protocol of <linux/perf_event.h>, for which it must fill in more of the page? */
bool has_standard_reads(void);

/* Only an emulated board says what it has. */
bool is_known_board(void);
bool board_has(const char *feature);

/* A row of debugfs's "cpus". */
struct cpu_view {
	unsigned int core_type;
	bool shared;
	bool timer_armed;
};

struct cpu_view view_cpu(int cpu);

/* A row of debugfs's "sampling". */
struct sampling_view {
	bool by_overflow;	/* and by this module itself */
	bool by_in_tree;
	bool timer_armed;
	unsigned long interrupts, rests;
};

struct sampling_view view_sampling(int cpu);

/* A row of debugfs's "counters". */
struct counter_view {
	char holder[16], role[16];
	int pid;
	__u64 type, value;
};

/* Counters that do not exist get empty strings. */
void view_counters(int cpu, struct counter_view counters[MAX_COUNTERS]);

/* Returns the index of the counter that chainpmu uses in this role, or -1. */
int find_role(const struct counter_view counters[MAX_COUNTERS], const char *role);

/* How many of the event counters, which the cycle counter is not, have this holder. */
unsigned int counters_held_by(int cpu, const char *holder);
unsigned int events_that_fit(int cpu, bool is_long);
bool cycle_counter_is_free(int cpu);

#endif
