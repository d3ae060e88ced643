/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Opens the counters to user space while kernel.perf_user_access is on and the
 * running task holds an rdpmc event. The event need not be on a counter: a
 * reader can be rotated out between learning its counter and reading it.
 * A pmccntr event counts as one only while it is on the cycle counter.
 */
#ifndef CHAINPMU_ACCESS_H
#define CHAINPMU_ACCESS_H

#include "compat.h"
#include "cpu.h"

/* With the pmccntr events. */
extern atomic_t chainpmu_rdpmc_events;

/* The in-tree driver goes by the same count, so that neither undoes what the other grants. */
static inline bool chainpmu_holds_rdpmc_event(const struct perf_event_context *ctx)
{
	return ctx && compat_has_reader(ctx);
}

/* Then it rewrites PMUSERENR whenever it starts the PMU. */
static inline bool chainpmu_intree_grants_access(const struct chainpmu_cpu *cpu)
{
	return COMPAT_INTREE_GRANTS_ACCESS && cpu->intree;
}

/* The bits of PMUSERENR to clear when access ends. */
static inline u32 chainpmu_access_granted(const struct chainpmu_cpu *cpu)
{
	return chainpmu_intree_grants_access(cpu) ? PMUV3_USER_READS : cpu->granted;
}

static inline void chainpmu_access_event_opened(void)
{
	atomic_inc(&chainpmu_rdpmc_events);
}

/* Its access has ended with its last turn on the counter. */
static inline void chainpmu_access_pmccntr_event_closed(void)
{
	atomic_dec(&chainpmu_rdpmc_events);
}

/* These need a context that can sleep. @task is the one that the rdpmc event counted. */
void chainpmu_access_event_closed(struct task_struct *task);
void chainpmu_access_revoke_where_not_due(void);
void chainpmu_access_switched_off(void);

/* The rest run on the CPU in question, with interrupts disabled. */
bool __chainpmu_access_is_due(void);
void __chainpmu_access_update(struct chainpmu_cpu *cpu);

/* An update that assumes the worst of the register. */
void chainpmu_access_settle(void);

static inline bool chainpmu_access_is_due(void)
{
	return atomic_read(&chainpmu_rdpmc_events) && __chainpmu_access_is_due();
}

static inline void chainpmu_access_update(struct chainpmu_cpu *cpu)
{
	if (atomic_read(&chainpmu_rdpmc_events) || cpu->user_access)
		__chainpmu_access_update(cpu);
}

/*
 * Before Linux 5.17 an update walks the task's events. Beside the in-tree driver pmu_enable()
 * can come after each of them, so there it updates only if an event has started or stopped.
 */
static inline void chainpmu_access_note_slot_change(struct chainpmu_cpu *cpu)
{
	if (!COMPAT_INTREE_GRANTS_ACCESS)
		cpu->slots_changed = true;
}

static inline void chainpmu_access_update_after_scheduling(struct chainpmu_cpu *cpu)
{
	if (!COMPAT_INTREE_GRANTS_ACCESS && chainpmu_any_intree()) {
		if (!cpu->slots_changed)
			return;
		cpu->slots_changed = false;
	}
	chainpmu_access_update(cpu);
}

#endif /* CHAINPMU_ACCESS_H */
