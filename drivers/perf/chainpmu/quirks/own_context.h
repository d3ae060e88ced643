/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Between two threads that have inherited the same events, every kernel swaps their contexts
 * and leaves the counters running. A thread would then find another's cycles in PMCCNTR_EL0.
 * Only a pinned context is never swapped, and no function to pin one is exported.
 */
#ifndef CHAINPMU_QUIRKS_OWN_CONTEXT_H
#define CHAINPMU_QUIRKS_OWN_CONTEXT_H

#include <linux/perf_event.h>

/* Call these in pairs, from add() and del(). */
static inline void chainpmu_pin_context(struct perf_event *event)
{
	lockdep_assert_held(&event->ctx->lock);
	event->ctx->pin_count++;
}

static inline void chainpmu_unpin_context(struct perf_event *event)
{
	lockdep_assert_held(&event->ctx->lock);
	event->ctx->pin_count--;
}

#endif /* CHAINPMU_QUIRKS_OWN_CONTEXT_H */
