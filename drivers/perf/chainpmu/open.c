// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>
#include <linux/ratelimit.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include <asm/virt.h>

#include "access/access.h"
#include "driver.h"
#include "intree/intree.h"
#include "kernel/workarounds.h"
#include "sampling/sampling.h"

/*
 * Counters start here, not at 0, so that a reset by another module shows as a step back. Not in
 * a guest: KVM would time this counter's overflows to a pair's, and with no skid carry falsely.
 */
#define FIRST_POSITION	(port_is_guest() ? 0 : BIT_ULL(31))

static int refuse(const struct perf_event *event, int err, const char *cause)
{
	pr_debug("refused event %u:%#llx: %s\n", event->attr.type, event->attr.config, cause);
	return err;
}

/* This cause is always logged: perf lists such an event, and then says only "not supported". */
static int refuse_untied(const struct perf_event *event, int err)
{
	static DEFINE_RATELIMIT_STATE(limit, DEFAULT_RATELIMIT_INTERVAL, DEFAULT_RATELIMIT_BURST);
	const struct chainpmu_hw *kinds;

	/* Otherwise any user could make the kernel warn of suppressed lines. */
	ratelimit_set_flags(&limit, RATELIMIT_MSG_ON_RELEASE);
	if (!__ratelimit(&limit))
		return err;

	chainpmu_kinds(&kinds);
	pr_info("refused a perf event that not every core has: tie it to one of caps/core_types, as in chainpmu/event=%#llx,core_type=%#x/\n",
		CHAINPMU_GET(&event->attr, CHAINPMU_EVENT), kinds->core_type);
	return err;
}

static int explain(const struct perf_event *event, enum chainpmu_refusal refusal)
{
	switch (refusal) {
	case CHAINPMU_ACCEPTED:
		break;
	case CHAINPMU_REFUSE_GENERIC_EVENT:
		return refuse(event, -ENOENT, "not every core has this generic event");
	case CHAINPMU_REFUSE_UNKNOWN_GENERIC_EVENT:
		return refuse(event, -EINVAL, "perf has no such generic event");
	case CHAINPMU_REFUSE_RESERVED_BITS:
		return refuse(event, -EINVAL, "reserved bits are set");
	case CHAINPMU_REFUSE_CHAIN:
		return refuse(event, -EINVAL, "CHAIN means nothing alone; use long");
	case CHAINPMU_REFUSE_UNKNOWN_CORE_TYPE:
		return refuse(event, -EINVAL, "core_type is not in caps/core_types");
	case CHAINPMU_REFUSE_AMBIGUOUS_EVENT:
		return refuse_untied(event, -EINVAL);
	case CHAINPMU_REFUSE_PARTIAL_EVENT:
		return refuse_untied(event, -EOPNOTSUPP);
	case CHAINPMU_REFUSE_WIDE_EVENT:
		return refuse(event, -EOPNOTSUPP, "event numbers above 0x3ff need PMUv3p1");
	case CHAINPMU_REFUSE_PRECISE_IP:
		return refuse(event, -EOPNOTSUPP, "precise_ip is not supported: samples have skid");
	case CHAINPMU_REFUSE_BRANCH_STACK:
		return refuse(event, -EOPNOTSUPP, "a branch stack is not supported");
	case CHAINPMU_REFUSE_CPU_WIDE_RDPMC:
		return refuse(event, -EINVAL, "rdpmc needs an event that counts a task");
	case CHAINPMU_REFUSE_PAIRS_WITHOUT_RDPMC:
		return refuse(event, -EINVAL, "rdpmc_pairs needs rdpmc");
	case CHAINPMU_REFUSE_EXCLUDE_IDLE:
		return refuse(event, -EOPNOTSUPP, "exclude_idle needs an event that counts a task");
	case CHAINPMU_REFUSE_EXCLUDE_HOST:
		return refuse(event, -EOPNOTSUPP, "exclude_host needs KVM's tracepoints");
	case CHAINPMU_REFUSE_THRESHOLD:
		return refuse(event, -EINVAL, "threshold is above caps/threshold_max");
	case CHAINPMU_REFUSE_PMCCNTR_MISUSED:
		return refuse(event, -EINVAL, "pmccntr needs a task's plain cycles, pinned, alone");
	case CHAINPMU_REFUSE_PMCCNTR_UNUSABLE:
		return refuse(event, -EOPNOTSUPP, "pmccntr needs a cycle counter and direct reads");
	}
	return 0;
}

static bool is_ours(struct perf_event *event)
{
	if (!chainpmu_takes_events())
		return false;
	if (event->parent)
		return event->parent->pmu == event->pmu;

	switch (event->attr.type) {
	case PERF_TYPE_HARDWARE:
	case PERF_TYPE_HW_CACHE:
	case PERF_TYPE_RAW:
		return !chainpmu_any_intree || chainpmu_takes_over_event(event);
	default:
		return event->attr.type == event->pmu->type;
	}
}

/* The members of a group that need counters on one kind of core. */
struct members {
	const struct chainpmu_request *requests[PMUV3_MAX_COUNTERS];
	unsigned int count;
};

static bool add_member(struct members *members, const struct chainpmu_hw *hw,
		       const struct perf_event *member, const struct pmu *pmu)
{
	const struct chainpmu_request *request;

	if (member->pmu != pmu)
		return true;

	request = chainpmu_request_of(member);
	if (chainpmu_request_is_dormant(request, hw))
		return true;
	if (members->count == ARRAY_SIZE(members->requests))
		return false;

	members->requests[members->count++] = request;
	return true;
}

/* Disabled members count too: enabling one must not take the whole group off the PMU. */
static bool group_fits(struct perf_event *event, const struct chainpmu_hw *hw)
{
	struct perf_event *sibling, *leader = event->group_leader;
	struct members members = { .count = 0 };

	add_member(&members, hw, event, event->pmu);
	if (event != leader) {
		add_member(&members, hw, leader, event->pmu);
		for_each_sibling_event(sibling, leader) {
			if (!add_member(&members, hw, sibling, event->pmu))
				return false;
		}
	}
	return chainpmu_group_fits(hw, READ_ONCE(chainpmu_viewable), hw->counters,
				   members.requests, members.count);
}

static enum chainpmu_target target_of(const struct perf_event *event)
{
	if (!(event->attach_state & PERF_ATTACH_TASK))
		return CHAINPMU_WHOLE_CPU;
	return same_thread_group(event->hw.target, current) ? CHAINPMU_OWN_PROCESS :
							      CHAINPMU_OTHER_PROCESS;
}

int chainpmu_parse_event(struct perf_event *event, struct chainpmu_request *request)
{
	struct chainpmu_machine machine = {
		.kernel_at_el2 = is_kernel_in_hyp_mode(),
		.lacks_direct_reads = !chainpmu_access_is_possible(),
		.page_lacks_width = !COMPAT_PAGE_HAS_WIDTH,
		.has_unseen_guests = IS_ENABLED(CONFIG_KVM) && !chainpmu_follows_guests(),
	};
	enum chainpmu_refusal refusal;

	if (event->cpu >= 0) {
		machine.bound = chainpmu_cpu_kind(event->cpu);
		if (!machine.bound || !READ_ONCE(chainpmu_cpu(event->cpu)->ready))
			return refuse(event, -ENODEV, "the CPU is offline, or has no usable PMU");
	}
	machine.nr_kinds = chainpmu_kinds(&machine.kinds);

	refusal = chainpmu_request_parse(request, &event->attr, target_of(event), &machine);
	if (refusal)
		return explain(event, refusal);
	if (compat_attr_has_later_config(&event->attr))
		return explain(event, CHAINPMU_REFUSE_RESERVED_BITS);
	return 0;
}

/*
 * The in-tree driver fails a pinned event at once if it finds no counter, and the core never
 * evicts ours for it. So an ordinary user's pinned events leave a counter to root and to KVM.
 */
static bool must_spare_a_counter(const struct perf_event *event)
{
	return chainpmu_may_lend(chainpmu_any_intree) && event->group_leader->attr.pinned &&
	       event->attach_state & PERF_ATTACH_TASK && !chainpmu_request_of(event)->in_pmccntr &&
	       !perfmon_capable();
}

static int validate(struct perf_event *event)
{
	const struct chainpmu_hw *bound = event->cpu < 0 ? NULL : chainpmu_cpu_kind(event->cpu);
	int err = chainpmu_parse_event(event, chainpmu_request_of(event));
	struct perf_event *leader = event->group_leader;
	const struct chainpmu_hw *hw, *kinds;
	unsigned int nr_kinds = chainpmu_kinds(&kinds);

	if (err)
		return err;
	if (event->attr.type == event->pmu->type &&
	    chainpmu_forward(event, chainpmu_request_of(event)))
		return -ENOENT;

	if (is_sampling_event(event) && compat_attr_sigtrap(&event->attr) &&
	    !CHAINPMU_DELIVERS_SIGTRAP)
		return refuse(event, -EOPNOTSUPP, "sigtrap needs CONFIG_EVENT_TRACING");
	if (event != leader && leader->pmu == event->pmu &&
	    chainpmu_request_of(leader)->in_pmccntr)
		return explain(event, CHAINPMU_REFUSE_PMCCNTR_MISUSED);
	if ((chainpmu_group_pmu(event) ?: event->pmu) != event->pmu)
		return refuse(event, -EINVAL, "the group has a member from another hardware PMU");

	chainpmu_request_of(event)->spares_a_counter = must_spare_a_counter(event);
	for (hw = kinds; hw < kinds + nr_kinds; hw++) {
		if ((!bound || hw == bound) && !group_fits(event, hw))
			return refuse(event, -EINVAL, "the group needs more counters than exist");
	}
	return 0;
}

static bool is_readable(const struct perf_event *event)
{
	return chainpmu_request_of(event)->rdpmc || chainpmu_request_of(event)->in_pmccntr;
}

static bool is_long_cycles(const struct perf_event *event)
{
	return chainpmu_request_of(event)->is_long &&
	       chainpmu_request_fits_cycle_counter(chainpmu_request_of(event));
}

static void destroy(struct perf_event *event)
{
	/* Some stable kernels call this twice if the core refuses an event that we accepted. */
	event->destroy = NULL;

	if (is_readable(event))
		chainpmu_access_event_closed(event);
	if (is_long_cycles(event))
		atomic_dec(&chainpmu_long_cycles_events);
	if (is_sampling_event(event))
		chainpmu_sample_event_closed(event);
	kfree(event->pmu_private);
	chainpmu_note_event_closed(event);
}

int chainpmu_event_init(struct perf_event *event)
{
	struct chainpmu_event *ours;
	int err = 0;

	if (!is_ours(event))
		return -ENOENT;

	ours = kzalloc(sizeof(*ours), GFP_KERNEL);
	if (!ours)
		return -ENOMEM;
	ours->event = event;
	event->pmu_private = ours;

	/* A fork must not fail because a new kind of core has come online since the open. */
	if (event->parent)
		ours->entry.request = *chainpmu_request_of(event->parent);
	else
		err = validate(event);
	if (!err && is_sampling_event(event))
		err = chainpmu_sample_event_opened(event);
	if (err) {
		kfree(ours);
		event->pmu_private = NULL;
		return err;
	}

	event->destroy = destroy;
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	chainpmu_note_event_opened(event);

	if (is_long_cycles(event))
		atomic_inc(&chainpmu_long_cycles_events);
	if (ours->entry.request.rdpmc)
		event->hw.flags |= COMPAT_FLAG_USER_READ;
	if (is_readable(event)) {
		atomic_inc(&chainpmu_readable_events);
		chainpmu_follow_switches_of(event->hw.target);
	} else {
		/* Not for a direct reader, who would have to extend the sign. */
		local64_set(&event->hw.prev_count, FIRST_POSITION);
	}
	return 0;
}
