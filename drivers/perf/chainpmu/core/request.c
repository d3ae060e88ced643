// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>

#include "request.h"

/* What the cores that an event can run on make of its number. */
struct support {
	u32 core_type;	/* of any one of them */
	bool mixed_types;
	bool some_advertise;
	bool some_lack;
	bool some_truncate;
	bool some_lack_threshold;
	bool some_lack_cycle_counter;
};

static struct support survey(const struct chainpmu_request *request,
			     const struct chainpmu_machine *machine)
{
	const struct chainpmu_hw *hw = machine->bound ? machine->bound : machine->kinds;
	const struct chainpmu_hw *end = hw + (machine->bound ? 1 : machine->nr_kinds);
	struct support support = { 0 };

	for (; hw < end; hw++) {
		if (chainpmu_request_is_dormant(request, hw))
			continue;

		if (support.core_type && support.core_type != hw->core_type)
			support.mixed_types = true;
		support.core_type = hw->core_type;

		if (chainpmu_hw_advertises(hw, request->event))
			support.some_advertise = true;
		else if (!chainpmu_core_has_own_event(hw->core_type, request->event))
			support.some_lack = true;

		if (hw->version < PMUV3_VERSION_V3P1 && request->event > PMUV3_TYPE_EVENT_V3P0)
			support.some_truncate = true;
		if (request->threshold > hw->threshold_max)
			support.some_lack_threshold = true;
		if (!(hw->counters & PMUV3_CYCLE_COUNTER))
			support.some_lack_cycle_counter = true;
	}
	return support;
}

static bool has_core_type(const struct chainpmu_machine *machine, u32 core_type)
{
	unsigned int i;

	for (i = 0; i < machine->nr_kinds; i++) {
		if (machine->kinds[i].core_type == core_type)
			return true;
	}
	return false;
}

static bool is_named_by_perf(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
}

static bool has_reserved_bits(const struct perf_event_attr *attr)
{
	struct {
		__u64 config, config1, config2;
	} rest = { is_named_by_perf(attr) ? 0 : attr->config, attr->config1, attr->config2 };

	CHAINPMU_SET(&rest, CHAINPMU_EVENT, 0);
	CHAINPMU_SET(&rest, CHAINPMU_LONG, 0);
	CHAINPMU_SET(&rest, CHAINPMU_RDPMC, 0);
	CHAINPMU_SET(&rest, CHAINPMU_THRESHOLD_COUNT, 0);
	CHAINPMU_SET(&rest, CHAINPMU_THRESHOLD_COMPARE, 0);
	CHAINPMU_SET(&rest, CHAINPMU_THRESHOLD, 0);
	CHAINPMU_SET(&rest, CHAINPMU_CORE_TYPE, 0);
	CHAINPMU_SET(&rest, CHAINPMU_RDPMC_PAIRS, 0);
	CHAINPMU_SET(&rest, CHAINPMU_PMCCNTR, 0);
	return rest.config || rest.config1 || rest.config2;
}

static enum chainpmu_refusal check_features(const struct perf_event_attr *attr,
					    enum chainpmu_target target,
					    const struct chainpmu_machine *machine)
{
	if (has_reserved_bits(attr))
		return CHAINPMU_REFUSE_RESERVED_BITS;
	if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
		return CHAINPMU_REFUSE_BRANCH_STACK;
	/* precise_ip means nothing to a count. For perf's own types, ignore it as in-tree. */
	if (attr->sample_period && attr->precise_ip && attr->type >= PERF_TYPE_MAX)
		return CHAINPMU_REFUSE_PRECISE_IP;
	if (CHAINPMU_GET(attr, CHAINPMU_RDPMC) && target == CHAINPMU_WHOLE_CPU)
		return CHAINPMU_REFUSE_CPU_WIDE_RDPMC;
	if (CHAINPMU_GET(attr, CHAINPMU_RDPMC_PAIRS) && !CHAINPMU_GET(attr, CHAINPMU_RDPMC))
		return CHAINPMU_REFUSE_PAIRS_WITHOUT_RDPMC;
	/* A task's event never runs in idle anyway. */
	if (attr->exclude_idle && target == CHAINPMU_WHOLE_CPU)
		return CHAINPMU_REFUSE_EXCLUDE_IDLE;
	/* exclude_guest is perf's default, and so is accepted even if we cannot follow guests. */
	if (attr->exclude_host && machine->has_unseen_guests)
		return CHAINPMU_REFUSE_EXCLUDE_HOST;
	return CHAINPMU_ACCEPTED;
}

static u64 threshold_bits(const struct perf_event_attr *attr)
{
	if (!CHAINPMU_GET(attr, CHAINPMU_THRESHOLD))
		return 0;

	return PMUV3_TYPE_TH(CHAINPMU_GET(attr, CHAINPMU_THRESHOLD)) |
	       PMUV3_TYPE_TC(CHAINPMU_GET(attr, CHAINPMU_THRESHOLD_COMPARE),
			     CHAINPMU_GET(attr, CHAINPMU_THRESHOLD_COUNT));
}

static void choose_filters(struct chainpmu_request *request, const struct perf_event_attr *attr,
			   bool kernel_at_el2)
{
	/* Under VHE the kernel is EL2, there is no hypervisor besides, and EL1 is guests'. */
	bool exclude_el2 = kernel_at_el2 ? attr->exclude_kernel : attr->exclude_hv;
	bool exclude_el1 = attr->exclude_kernel || (kernel_at_el2 && attr->exclude_guest);
	/* EL2 is the host's at all times. The two levels below it change hands. */
	u64 filter = threshold_bits(attr) |
		     (attr->exclude_user ? PMUV3_TYPE_U : 0) |
		     (exclude_el1 ? PMUV3_TYPE_P : 0) |
		     (exclude_el2 || attr->exclude_host ? 0 : PMUV3_TYPE_NSH);

	request->filter = filter | (attr->exclude_host ? PMUV3_TYPE_U | PMUV3_TYPE_P : 0);
	request->guest_filter = filter | (attr->exclude_guest ? PMUV3_TYPE_U | PMUV3_TYPE_P : 0);
}

static bool is_defined_by_perf(const struct perf_event_attr *attr)
{
	if (attr->type == PERF_TYPE_HARDWARE)
		return attr->config < PERF_COUNT_HW_MAX;

	return (attr->config & 0xff) < PERF_COUNT_HW_CACHE_MAX &&
	       (attr->config >> 8 & 0xff) < PERF_COUNT_HW_CACHE_OP_MAX &&
	       (attr->config >> 16 & 0xff) < PERF_COUNT_HW_CACHE_RESULT_MAX;
}

static enum chainpmu_refusal choose_generic_event(struct chainpmu_request *request,
						  const struct perf_event_attr *attr,
						  const struct chainpmu_machine *machine)
{
	unsigned int i;

	if (!is_defined_by_perf(attr))
		return CHAINPMU_REFUSE_UNKNOWN_GENERIC_EVENT;

	for (i = 0; i < CHAINPMU_NR_GENERIC_EVENTS; i++) {
		const struct chainpmu_generic_event *generic = &chainpmu_generic_events[i];

		request->event = generic->event;
		if (generic->type == attr->type && generic->config == attr->config &&
		    !survey(request, machine).some_lack)
			return CHAINPMU_ACCEPTED;
	}
	return CHAINPMU_REFUSE_GENERIC_EVENT;
}

static enum chainpmu_refusal check_event_number(struct chainpmu_request *request,
						const struct chainpmu_machine *machine)
{
	struct support support = survey(request, machine);

	if (request->event == PMUV3_CHAIN)
		return CHAINPMU_REFUSE_CHAIN;
	if (support.some_truncate)
		return CHAINPMU_REFUSE_WIDE_EVENT;
	if (!support.some_lack)
		return CHAINPMU_ACCEPTED;
	if (support.some_advertise)
		return CHAINPMU_REFUSE_PARTIAL_EVENT;
	if (support.mixed_types)
		return CHAINPMU_REFUSE_AMBIGUOUS_EVENT;

	/* Nothing vouches for the number, so it has a meaning on this type alone. */
	request->core_type = support.core_type;
	return CHAINPMU_ACCEPTED;
}

static void choose_reader(struct chainpmu_request *request, const struct perf_event_attr *attr,
			  enum chainpmu_target target, const struct chainpmu_machine *machine)
{
	request->knows_pairs = CHAINPMU_GET(attr, CHAINPMU_RDPMC_PAIRS);
	request->in_pmccntr = CHAINPMU_GET(attr, CHAINPMU_PMCCNTR);
	/*
	 * The page of an event that counts other processes would only mislead its
	 * reader, and a sample can move the counter while the page is being written.
	 */
	request->rdpmc = CHAINPMU_GET(attr, CHAINPMU_RDPMC) && target == CHAINPMU_OWN_PROCESS &&
			 !attr->inherit && !attr->sample_period && !request->in_pmccntr &&
			 !machine->lacks_direct_reads &&
			 (request->knows_pairs || !machine->page_lacks_width);
	/* A standard reader is better served by one counter than by a pair that it cannot read. */
	request->is_long = CHAINPMU_GET(attr, CHAINPMU_LONG) &&
			   (!request->rdpmc || request->knows_pairs);
}

static enum chainpmu_refusal choose_event(struct chainpmu_request *request,
					  const struct perf_event_attr *attr,
					  const struct chainpmu_machine *machine)
{
	if (is_named_by_perf(attr))
		return choose_generic_event(request, attr, machine);

	request->event = CHAINPMU_GET(attr, CHAINPMU_EVENT);
	return check_event_number(request, machine);
}

static enum chainpmu_refusal check_pmccntr(const struct chainpmu_request *request,
					   const struct perf_event_attr *attr,
					   enum chainpmu_target target,
					   const struct chainpmu_machine *machine)
{
	if (!chainpmu_request_fits_cycle_counter(request) || request->tied || !attr->pinned ||
	    attr->sample_period || target == CHAINPMU_WHOLE_CPU || machine->bound)
		return CHAINPMU_REFUSE_PMCCNTR_MISUSED;
	if (machine->lacks_direct_reads || survey(request, machine).some_lack_cycle_counter)
		return CHAINPMU_REFUSE_PMCCNTR_UNUSABLE;
	return CHAINPMU_ACCEPTED;
}

enum chainpmu_refusal chainpmu_request_parse(struct chainpmu_request *request,
					     const struct perf_event_attr *attr,
					     enum chainpmu_target target,
					     const struct chainpmu_machine *machine)
{
	enum chainpmu_refusal refusal = check_features(attr, target, machine);

	if (refusal)
		return refusal;

	choose_filters(request, attr, machine->kernel_at_el2);
	choose_reader(request, attr, target, machine);
	request->threshold = CHAINPMU_GET(attr, CHAINPMU_THRESHOLD);
	request->core_type = CHAINPMU_GET(attr, CHAINPMU_CORE_TYPE);
	request->tied = request->core_type;
	if (request->tied && !has_core_type(machine, request->core_type))
		return CHAINPMU_REFUSE_UNKNOWN_CORE_TYPE;

	refusal = choose_event(request, attr, machine);
	if (refusal)
		return refusal;
	if (survey(request, machine).some_lack_threshold)
		return CHAINPMU_REFUSE_THRESHOLD;
	if (request->in_pmccntr)
		return check_pmccntr(request, attr, target, machine);
	return CHAINPMU_ACCEPTED;
}
