/* SPDX-License-Identifier: GPL-2.0 */
/*
 * User access has to begin and end with a reader's turn, and perf's callbacks do not always
 * allow that. Then we follow the sched_switch and kvm_userspace_exit tracepoints:
 *
 * - Before Linux 6.2 we share the in-tree driver's context, where no callback tells us of
 *   a task switch unless one of the task's events is on a counter.
 * - KVM puts back an old PMUSERENR after our last callback: see vcpu_access.h.
 * - Before Linux 5.17, KVM clears that register after a guest has run.
 */
#ifndef CHAINPMU_QUIRKS_TASK_SWITCH_H
#define CHAINPMU_QUIRKS_TASK_SWITCH_H

#include <linux/sched.h>

/* Call for each reading event of @task. The watch begins a little later. */
void chainpmu_watch_turns_of(struct task_struct *task);

/* These two wait, and so cannot be called with a perf lock held. */
void chainpmu_watch_turns(void);
void chainpmu_stop_watching_turns(void);

#endif /* CHAINPMU_QUIRKS_TASK_SWITCH_H */
