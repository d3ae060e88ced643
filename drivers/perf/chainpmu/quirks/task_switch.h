/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Before Linux 6.2 we share the in-tree driver's context, where no callback tells us of
 * a task switch unless one of the task's events is on a counter. User access has to begin
 * and end with a reader's turn all the same, so we follow the sched_switch tracepoint.
 */
#ifndef CHAINPMU_QUIRKS_TASK_SWITCH_H
#define CHAINPMU_QUIRKS_TASK_SWITCH_H

#include <linux/sched.h>

/* Call for each rdpmc event of @task, in a context that can sleep. */
void chainpmu_watch_turns_of(struct task_struct *task);

#endif /* CHAINPMU_QUIRKS_TASK_SWITCH_H */
