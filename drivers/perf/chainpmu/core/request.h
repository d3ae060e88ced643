/* SPDX-License-Identifier: GPL-2.0 */
/* From what user space asked for to what the hardware is told, or to a refusal. */
#ifndef CHAINPMU_CORE_REQUEST_H
#define CHAINPMU_CORE_REQUEST_H

#include "hw.h"

/* Where an event is being opened. */
struct chainpmu_machine {
	const struct chainpmu_hw *kinds;	/* each distinct PMU that the machine has */
	unsigned int nr_kinds;
	const struct chainpmu_hw *bound;	/* the kind of the event's CPU, if it has one */
	bool kernel_at_el2;
	bool lacks_direct_reads;
	bool page_lacks_width;			/* which a standard reader needs */
	bool has_unseen_guests;			/* we cannot tell when a guest runs */
};

/* Whom an event counts. */
enum chainpmu_target {
	CHAINPMU_OWN_PROCESS,
	CHAINPMU_OTHER_PROCESS,
	CHAINPMU_WHOLE_CPU,
};

struct chainpmu_request {
	u64 filter;	/* PMUV3_TYPE_*, with the threshold */
	u64 guest_filter;
	u32 event;
	u32 threshold;
	u32 core_type;	/* the one type on which @event means what was asked, or 0 */
	bool tied;	/* the user chose @core_type */
	bool is_long;
	bool rdpmc;
	bool knows_pairs;
	bool in_pmccntr;
	bool spares_a_counter;	/* never takes the last free event counter */
};

enum chainpmu_refusal {
	CHAINPMU_ACCEPTED,
	CHAINPMU_REFUSE_GENERIC_EVENT,
	CHAINPMU_REFUSE_UNKNOWN_GENERIC_EVENT,
	CHAINPMU_REFUSE_RESERVED_BITS,
	CHAINPMU_REFUSE_CHAIN,
	CHAINPMU_REFUSE_UNKNOWN_CORE_TYPE,
	CHAINPMU_REFUSE_AMBIGUOUS_EVENT,
	CHAINPMU_REFUSE_PARTIAL_EVENT,
	CHAINPMU_REFUSE_WIDE_EVENT,
	CHAINPMU_REFUSE_PRECISE_IP,
	CHAINPMU_REFUSE_BRANCH_STACK,
	CHAINPMU_REFUSE_CPU_WIDE_RDPMC,
	CHAINPMU_REFUSE_PAIRS_WITHOUT_RDPMC,
	CHAINPMU_REFUSE_EXCLUDE_IDLE,
	CHAINPMU_REFUSE_EXCLUDE_HOST,
	CHAINPMU_REFUSE_THRESHOLD,
	CHAINPMU_REFUSE_PMCCNTR_MISUSED,
	CHAINPMU_REFUSE_PMCCNTR_UNUSABLE,
};

/* @attr is a generic event, a raw one, or one of this PMU's own type. */
enum chainpmu_refusal chainpmu_request_parse(struct chainpmu_request *request,
					     const struct perf_event_attr *attr,
					     enum chainpmu_target target,
					     const struct chainpmu_machine *machine);

/* A tied event lies dormant on other cores: it is scheduled, but takes no counter. */
static inline bool chainpmu_request_is_dormant(const struct chainpmu_request *request,
					       const struct chainpmu_hw *hw)
{
	return request->tied && request->core_type != hw->core_type;
}

/* Can be false on a kind of core that first came online after the event was opened. */
static inline bool chainpmu_request_counts_on(const struct chainpmu_request *request,
					      const struct chainpmu_hw *hw)
{
	if (request->threshold > hw->threshold_max)
		return false;
	if (request->core_type)
		return request->core_type == hw->core_type;
	return chainpmu_hw_has_event(hw, request->event);
}

static inline bool chainpmu_request_fits_cycle_counter(const struct chainpmu_request *request)
{
	return request->event == PMUV3_CPU_CYCLES && !request->threshold;
}

#endif /* CHAINPMU_CORE_REQUEST_H */
