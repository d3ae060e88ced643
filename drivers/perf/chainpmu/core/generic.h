/* SPDX-License-Identifier: GPL-2.0 */
/* The PMUv3 events that can stand for perf's generic hardware and cache events. */
#ifndef CHAINPMU_CORE_GENERIC_H
#define CHAINPMU_CORE_GENERIC_H

#include <chainpmu_port.h>

/* Returns the best event for @choice 0, the next best for 1, and 0 when none is left. */
u32 chainpmu_generic_event(u32 type, u64 config, unsigned int choice);

#endif /* CHAINPMU_CORE_GENERIC_H */
