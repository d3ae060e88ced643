/* SPDX-License-Identifier: GPL-2.0 */
/* Takes perf's generic, cache and raw events from an in-tree driver that is broken. */
#ifndef CHAINPMU_TAKE_OVER_H
#define CHAINPMU_TAKE_OVER_H

#include <linux/perf_event.h>

/* Call once the CPUs are ready, and before registering @pmu, which is to get the events. */
int chainpmu_take_over_init(struct pmu *pmu);
void chainpmu_take_over_exit(void);

bool chainpmu_takes_over(void);

/* What was found at load, as in caps/in_tree. */
const char *chainpmu_intree_state_name(void);

/* The end of the log's line. Empty unless we take over. */
const char *chainpmu_take_over_summary(void);

#endif /* CHAINPMU_TAKE_OVER_H */
