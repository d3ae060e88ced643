/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds the PMU's line among a GIC's. A GIC shows a level-triggered line as pending even
 * while it is disabled, so the PMU's is the one that follows an overflow up and down.
 */
#ifndef CHAINPMU_CORE_SEARCH_H
#define CHAINPMU_CORE_SEARCH_H

#include <chainpmu_port.h>

#define CHAINPMU_MOST_GIC_WORDS	32

/* Returns which of the 32 lines from 32 * @word are pending, as the current CPU sees them. */
typedef u32 chainpmu_pending_reader(void *gic, unsigned int word);

/*
 * Returns the ID of the line that alone follows the overflow of the armed @counter, or 0.
 * Leaves that counter's flag set, since it may truly have overflowed meanwhile.
 */
unsigned int chainpmu_search(u32 counter, chainpmu_pending_reader *read, void *gic,
			     unsigned int words);

#endif /* CHAINPMU_CORE_SEARCH_H */
