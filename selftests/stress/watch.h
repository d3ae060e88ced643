/* SPDX-License-Identifier: GPL-2.0 */
/* Random events, and the checks on what they deliver. */
#ifndef STRESS_WATCH_H
#define STRESS_WATCH_H

#include "events.h"

/* An enabled cycles event of chainpmu, with or without long and the kernel. */
struct perf_event_attr any_counter(void);
/* Do our events that sample go to the in-tree driver? Set before each scenario. */
extern bool in_tree_samples;

/* The period, unless it would keep an emulated CPU in the in-tree driver's interrupt. */
__u64 bearable(__u64 period);

/* @attr with some period, down to 1 if that is bearable, or some frequency. */
struct perf_event_attr sampling(struct perf_event_attr attr);

struct watch {
	int fd;
	struct reading last;
};

static inline struct watch watch(int fd)
{
	return (struct watch) { .fd = fd };
}

/*
 * Returns what was counted since the last call: 0 for a pinned event that got no
 * counter. Fails if the count went back, or ran ahead of the clock by a wrap.
 */
__u64 advance(struct watch *watch);

/* Returns NULL if the kernel refuses. A ring that is not writable overwrites its records. */
struct perf_event_mmap_page *try_map_ring(int fd, unsigned int data_pages, bool writable);
struct perf_event_mmap_page *map_ring(int fd, unsigned int data_pages);
void unmap_ring(struct perf_event_mmap_page *ring);

/* Returns the number of samples. Fails on a broken record, or a kernel address if @user_only. */
unsigned int drain(struct perf_event_mmap_page *ring, bool user_only);

/* Spins, sleeps, yields or moves to another CPU. */
void fidget(void);

#endif
