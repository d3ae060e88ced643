/* SPDX-License-Identifier: GPL-2.0 */
/* Living beside the kernel's own driver, which is built in and cannot be unbound. */
#ifndef CHAINPMU_INTREE_H
#define CHAINPMU_INTREE_H

#include "state/cpu.h"

/* share.c: The only file that knows struct arm_pmu. */
#ifdef CONFIG_ARM_PMU

/* Returns the driver of @cpu, or of any CPU for -1; NULL if there is none; or an ERR_PTR(). */
struct arm_pmu *chainpmu_intree_find(int cpu);

/* Narrows @hw to what can be shared with @intree, or logs why nothing can. */
int chainpmu_intree_adapt(struct arm_pmu *intree, struct chainpmu_hw *hw);

/* The driver's own struct pmu. */
struct pmu *chainpmu_intree_pmu(struct arm_pmu *intree);

bool chainpmu_intree_has_every_cpu(struct arm_pmu *intree);

/* Before Linux 6.8 the driver ignores an event's threshold. */
bool chainpmu_intree_knows_thresholds(void);

/*
 * Puts @event_init in place of that method of @cpu's driver, and @enable too unless its own
 * interrupt arrives. If we have found one for it, also lets it sample.
 */
void chainpmu_intree_hook(struct chainpmu_cpu *cpu, int (*event_init)(struct perf_event *event),
			  void (*enable)(struct perf_event *event));

/* The methods that those have replaced. */
int chainpmu_intree_own_event_init(struct perf_event *event);
void chainpmu_intree_own_enable(struct perf_event *event);

/* Calls to the hooks may go on until a grace period of RCU, and one of perf's SRCU, have passed. */
void chainpmu_intree_unhook(struct chainpmu_cpu *cpu);

/* The driver's event on this counter of CPU @id, or NULL. */
struct perf_event *chainpmu_intree_event_on(struct arm_pmu *intree, unsigned int id, u32 index);

/* The functions below concern the current CPU. */
bool chainpmu_intree_has_irq(struct arm_pmu *intree);
unsigned long *chainpmu_intree_used_mask(struct arm_pmu *intree);

/* The rest also need interrupts disabled. */

/* The counters that neither driver is using. */
u32 chainpmu_intree_unused(struct arm_pmu *intree);

/*
 * Has the driver start the PMU. It then grants or revokes user access, by its sysctl and the
 * running task's events. Only it can do that right where KVM has a guest's value in PMUSERENR.
 */
void chainpmu_intree_start(struct arm_pmu *intree);
void chainpmu_intree_stop(struct arm_pmu *intree);

/* Runs the driver's interrupt handler. Returns false if no counter has overflowed. */
bool chainpmu_intree_handle_overflows(struct arm_pmu *intree);

/* Updates the counts of the driver's running events, but for those that are read directly. */
void chainpmu_intree_read_events(struct arm_pmu *intree);

/* Has the driver choose a counter for its @event again, outside the set @avoided if it can. */
void chainpmu_intree_move(struct arm_pmu *intree, struct perf_event *event, u32 avoided);

#else /* The driver is configured out, so only the first of these is ever called. */

static inline struct arm_pmu *chainpmu_intree_find(int cpu) { return NULL; }
static inline int chainpmu_intree_adapt(struct arm_pmu *pmu, struct chainpmu_hw *hw) { return 0; }
static inline struct pmu *chainpmu_intree_pmu(struct arm_pmu *pmu) { return (struct pmu *)pmu; }
static inline unsigned long *chainpmu_intree_used_mask(struct arm_pmu *intree) { return NULL; }
static inline u32 chainpmu_intree_unused(struct arm_pmu *intree) { return 0; }
static inline bool chainpmu_intree_has_every_cpu(struct arm_pmu *intree) { return false; }
static inline bool chainpmu_intree_knows_thresholds(void) { return false; }
static inline void chainpmu_intree_hook(struct chainpmu_cpu *cpu, void *init, void *enable) { }
static inline int chainpmu_intree_own_event_init(struct perf_event *event) { return 0; }
static inline void chainpmu_intree_own_enable(struct perf_event *event) { }
static inline void chainpmu_intree_unhook(struct chainpmu_cpu *cpu) { }
static inline bool chainpmu_intree_has_irq(struct arm_pmu *intree) { return false; }
static inline void chainpmu_intree_start(struct arm_pmu *intree) { }
static inline void chainpmu_intree_stop(struct arm_pmu *intree) { }
static inline bool chainpmu_intree_handle_overflows(struct arm_pmu *intree) { return false; }
static inline void chainpmu_intree_read_events(struct arm_pmu *intree) { }
static inline void chainpmu_intree_move(struct arm_pmu *pmu, struct perf_event *event, u32 set) { }

static inline struct perf_event *chainpmu_intree_event_on(struct arm_pmu *intree, unsigned int id,
							  u32 index)
{
	return NULL;
}

#endif /* CONFIG_ARM_PMU */

/* Starts the stopped PMU, unless the driver has paused it: ending that would skew its groups. */
static inline void chainpmu_intree_run(struct arm_pmu *intree)
{
	/* Not just PMCR.E: after its last event the driver leaves user access granted. */
	if (!compat_pmu_is_disabled(chainpmu_intree_pmu(intree)))
		chainpmu_intree_start(intree);
}

/*
 * lend.c: Lends counters to the in-tree driver while its events are waiting for one. The perf
 * core takes our events off, so their running times stay true.
 */

/* Where both drivers share one context, the core itself rotates among the events of both. */
static inline bool chainpmu_may_lend(const struct arm_pmu *intree)
{
	return !COMPAT_CORE_PMUS_SHARE_CONTEXT && intree;
}

/* Nothing tells us when an event of the in-tree driver begins to wait, so the timer must look. */
static inline bool chainpmu_may_starve_intree(const struct chainpmu_cpu *cpu)
{
	return chainpmu_may_lend(cpu->intree) && cpu->ledger.held & PMUV3_EVENT_COUNTERS &&
	       !(chainpmu_ledger_free(&cpu->ledger) & PMUV3_EVENT_COUNTERS);
}

/* Runs on @cpu, from its timer. Returns whether the timer must run again for this. */
bool chainpmu_review_loan(struct chainpmu_cpu *cpu);

/* The lent counters that @event, which is being added, must keep off. */
u32 chainpmu_lent_counters(const struct chainpmu_cpu *cpu, const struct perf_event *event);

/*
 * poll.c: Where no interrupt arrives, the in-tree driver's counts would lose wraps. The CPU's
 * timer then reads them in time, for as long as that driver has events there.
 */

/* Both run on @cpu, with interrupts disabled. The second is for the timer, and asks for more. */
void chainpmu_intree_start_polling(struct chainpmu_cpu *cpu);
bool chainpmu_intree_poll(struct chainpmu_cpu *cpu);

/* The hook for that driver's enable(), which it calls as it starts an event. */
void chainpmu_intree_enable(struct perf_event *event);

/*
 * forward.c: The in-tree driver's handler clears every overflow flag, so beside it we could sample
 * only by timer. An event of our type thus goes to that driver if it samples and the interrupt
 * arrives, or if it joins a group of that driver's.
 */

/* Returns whether it has given the valid @event another type. event_init() must then decline it. */
bool chainpmu_forward(struct perf_event *event, const struct chainpmu_request *request);

/*
 * take_over.c: Takes the events that the in-tree driver cannot serve: for a CPU that it lacks,
 * that sample where it has no interrupt, or that join a group of ours.
 */

/* Fills in @request, or returns why we would refuse the event whatever its group. */
typedef int chainpmu_parser(struct perf_event *event, struct chainpmu_request *request);

/* Call before registering @pmu, which is to get the events. */
void chainpmu_take_over_init(struct pmu *pmu, chainpmu_parser *parser);

/* Do we take any events, other than for a group of ours? */
bool chainpmu_takes_over(void);

/* Is this generic, cache or raw event for us? */
bool chainpmu_takes_over_event(struct perf_event *event);

/* The hook for the in-tree driver's event_init(). It declines the events that we take. */
int chainpmu_intree_event_init(struct perf_event *event);

/* As in caps/in_tree. */
const char *chainpmu_intree_state_name(void);

/* The end of the log's line. Empty unless we take over. */
const char *chainpmu_take_over_summary(void);

#endif /* CHAINPMU_INTREE_H */
