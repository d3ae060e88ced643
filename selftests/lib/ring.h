/* SPDX-License-Identifier: GPL-2.0 */
/* Sampling events, and what they wrote. */
#ifndef SELFTESTS_RING_H
#define SELFTESTS_RING_H

#include "events.h"

struct ring {
	int fd;
	struct perf_event_attr attr;
	struct perf_event_mmap_page *page;
};

/* Of all samples so far. */
struct summary {
	__u64 samples, weight, lightest, heaviest;
	__u64 whole_periods;		/* samples whose weight is a multiple of the period */
	__u64 user, kernel;		/* samples, by the level that they claim */
	__u64 kernel_addresses;		/* anywhere in them */
	__u64 user_frames;
	__u64 foreign_weight;		/* of other processes */
	__u64 values[2];		/* the group's, in the last sample that has them */
};

struct perf_event_attr with_period(struct perf_event_attr attr, __u64 period);
struct perf_event_attr with_frequency(struct perf_event_attr attr, __u64 hertz);

/* @attr may add PERF_SAMPLE_READ for a group of two, CALLCHAIN or REGS_INTR to its samples. */
struct ring open_ring(struct perf_event_attr attr, pid_t pid, int cpu);

/* Fails if the ring has lost anything. */
struct summary summarize(const struct ring *ring);

#endif
