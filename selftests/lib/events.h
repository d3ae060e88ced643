/* SPDX-License-Identifier: GPL-2.0 */
/* perf events through the raw system call. */
#ifndef SELFTESTS_EVENTS_H
#define SELFTESTS_EVENTS_H

#include <linux/chainpmu.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/types.h>

#define INST_RETIRED	0x08
#define CPU_CYCLES	0x11
#define CHAIN		0x1e

#define MAX_COUNTERS	32
#define CYCLE_COUNTER	31
#define WRAP		0x100000000ULL
#define THREE_WRAPS	(3 * WRAP + WRAP / 4)

#define THIS_TASK	0
#define ANY_TASK	(-1)
#define ANY_CPU		(-1)
#define NO_GROUP	(-1)

struct reading {
	__u64 count, enabled, running;
};

/* A disabled event of chainpmu that counts user mode only. */
struct perf_event_attr user_event(unsigned int event, bool is_long);
/* The same for whichever driver takes raw events. */
struct perf_event_attr raw_user_event(unsigned int event);
struct perf_event_attr software_event(unsigned int event);
/* @attr, counting at every exception level. */
struct perf_event_attr unfiltered(struct perf_event_attr attr);

/* Returns a descriptor or -errno. A group's members are opened enabled, to follow their leader. */
int try_open(struct perf_event_attr attr, pid_t pid, int cpu, int group, unsigned long flags);
int open_event(struct perf_event_attr attr, pid_t pid, int cpu, int group);

struct perf_event_mmap_page *map_event(int fd, unsigned int data_pages);
void control(int fd, unsigned long request);
struct reading read_event(int fd);
__u64 read_count(int fd);

#endif
