/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this folder offer each other, from the bottom up. */
#ifndef CHAINPMU_DRIVER_H
#define CHAINPMU_DRIVER_H

#include "state/cpu.h"

/*
 * timer.c: Each CPU's timer, which folds widened counters before they can wrap, ours and if need be
 * the in-tree driver's, and reviews the loan of counters to that driver. It runs only while needed.
 */
void chainpmu_timer_init(struct chainpmu_cpu *cpu);

/* If this CPU's timer is about to expire, folds now instead. Interrupts must be enabled. */
void chainpmu_timer_postpone(void);

/* Runs anywhere, once @cpu has no events. */
void chainpmu_timer_cancel(struct chainpmu_cpu *cpu);

/*
 * guest_filter.c: KVM changes the in-tree driver's counters for exclude_guest and exclude_host,
 * and no kernel exports that. We change our counters' filters at its kvm_entry and kvm_exit
 * tracepoints. Without VHE, the host's kernel code between those two thus counts as the guest's.
 */

/* At load, since an open holds locks that forbid attaching, and must count right at once. */
void chainpmu_guest_filter_init(void);
void chainpmu_guest_filter_exit(void);

bool chainpmu_follows_guests(void);

/*
 * pmccntr.c: A pmccntr event keeps its thread's own cycles in PMCCNTR_EL0, for programs that
 * read that register. Either driver's event makes way for it on the cycle counter.
 */

/* For add(). Returns the set of counters that the event may take: the cycle counter, or none. */
u32 chainpmu_pmccntr_make_room(struct chainpmu_cpu *cpu, struct perf_event *event);

/* For del(), once the event has released the cycle counter. */
void chainpmu_pmccntr_leave(struct chainpmu_cpu *cpu, struct perf_event *event);

/* power.c: Identifies CPUs as they come online, and follows them through hotplug and power-down. */

/* On success, every online CPU that has a PMUv3 is ready. */
int chainpmu_power_init(void);
void chainpmu_power_exit(void);

/*
 * Hooks the in-tree driver on each CPU, now or when it comes online. Call the second before
 * perf_pmu_unregister(), which waits for whoever is still in a hook.
 */
void chainpmu_hook_intree(void);
void chainpmu_unhook_intree(void);

/*
 * repair.c: Checks the PMUs on which we count around each other module's init and exit. The
 * modules that open the counters to user space reset them as they load, and many stop them as
 * they unload.
 */
int chainpmu_repair_init(void);
void chainpmu_repair_exit(void);

/* open.c: Opens and closes events, or says why one is refused. */
int chainpmu_event_init(struct perf_event *event);

/* See chainpmu_parser in intree/intree.h. */
int chainpmu_parse_event(struct perf_event *event, struct chainpmu_request *request);

/*
 * schedule.c: The callbacks of struct pmu that schedule events. All but event_idx have
 * interrupts disabled.
 */
void chainpmu_pmu_disable(struct pmu *pmu);
void chainpmu_pmu_enable(struct pmu *pmu);
int chainpmu_add(struct perf_event *event, int flags);
void chainpmu_del(struct perf_event *event, int flags);
void chainpmu_start(struct perf_event *event, int flags);
void chainpmu_stop(struct perf_event *event, int flags);
int chainpmu_event_idx(struct perf_event *event);

#endif /* CHAINPMU_DRIVER_H */
