/* SPDX-License-Identifier: GPL-2.0 */
/* What the scenarios share. */
#ifndef STRESS_STRESS_H
#define STRESS_STRESS_H

#include <err.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "chance.h"
#include "events.h"
#include "machine.h"
#include "settings.h"
#include "workload.h"

#define fail(...)		errx(EXIT_FAILURE, __VA_ARGS__)
#define fail_with_errno(...)	err(EXIT_FAILURE, __VA_ARGS__)

#define COUNT_OF(...)		(sizeof(__VA_ARGS__) / sizeof(*(__VA_ARGS__)))
#define CHOICES(...)		((__u64[]) { __VA_ARGS__ })
#define ONE_OF(...)		(CHOICES(__VA_ARGS__)[below(COUNT_OF(CHOICES(__VA_ARGS__)))])

#define MAX_CPUS		8
#define MUX_INTERVAL		CHAINPMU_SYSFS_DIR "/perf_event_mux_interval_ms"

extern int nr_cpus;

/* Call first. With @jumpy, a count that jumps is only noted. */
void prepare_scenarios(bool jumpy);

bool counters_may_jump(void);

/* How often this has been called since the last heartbeat(). */
unsigned int note_silence(void);

/* How many jumps have been noted since the last call. */
unsigned int take_jumps(void);

/* A scenario that stops calling this has hung. */
void heartbeat(void);

/* Fails the scenario, unless the emulator is known to make its counters jump. */
void count_jumped(const char *how, __u64 from, __u64 to);
/* Calls count_jumped() if the count went back, also if it is now below zero. */
void expect_no_step_back(const char *how, __u64 from, __u64 to);

/* Zeroed, and shared with the children that are forked from now on. */
void *shared_memory(size_t size);

#endif
