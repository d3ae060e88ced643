/* SPDX-License-Identifier: GPL-2.0 */
/* Reading counters from user space. */
#ifndef SELFTESTS_READER_H
#define SELFTESTS_READER_H

#include "events.h"

#define USER_ACCESS	"/proc/sys/kernel/perf_user_access"

struct reader {
	int fd;
	struct perf_event_mmap_page *page;
	__u64 last;
};

/* @attr, enabled, for a reader that knows pairs. */
struct perf_event_attr readable(struct perf_event_attr attr);

/* Turns the switch on, and opens and maps @attr for this task. */
struct reader start_reader(struct perf_event_attr attr);

/* Fails the test if the page shows no counter. */
__u64 read_directly(struct reader *reader);

bool reading_a_counter_traps(void);

/* Does a forked child trap? It inherits only the events that say so. */
bool another_task_traps(void);

/* An enabled pmccntr event for this task and all that it starts. */
struct perf_event_attr own_cycles(void);

static inline __u64 read_pmccntr(void)
{
	__u64 cycles;

	asm volatile("isb; mrs %0, pmccntr_el0" : "=r" (cycles) : : "memory");
	return cycles;
}

#endif
