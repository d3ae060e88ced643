/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Opens the counters to user space while kernel.perf_user_access is on and the
 * running task holds an rdpmc event. The event need not be on a counter: a
 * reader can be rotated out between learning its counter and reading it.
 */
#ifndef CHAINPMU_ACCESS_H
#define CHAINPMU_ACCESS_H

#include "cpu.h"

extern atomic_t chainpmu_rdpmc_events;

void chainpmu_access_init(void);
void chainpmu_access_exit(void);

/* For an rdpmc event of @task, in a context that can sleep. */
void chainpmu_access_event_opened(struct task_struct *task);
void chainpmu_access_event_closed(struct task_struct *task);

/* Is there a switch, and is it on? */
bool chainpmu_access_is_possible(void);
bool chainpmu_access_is_allowed(void);

/* These run on the CPU in question, with interrupts disabled. */
bool __chainpmu_access_is_due(void);
void __chainpmu_access_update(struct chainpmu_cpu *cpu);

static inline bool chainpmu_access_is_due(void)
{
	return atomic_read(&chainpmu_rdpmc_events) && __chainpmu_access_is_due();
}

static inline void chainpmu_access_update(struct chainpmu_cpu *cpu)
{
	if (atomic_read(&chainpmu_rdpmc_events) || cpu->user_access)
		__chainpmu_access_update(cpu);
}

#endif /* CHAINPMU_ACCESS_H */
