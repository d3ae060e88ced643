// SPDX-License-Identifier: GPL-2.0

#include <linux/module.h>
#include <linux/string.h>

#include "intree.h"
#include "kernel/workarounds.h"

static enum { AUTO, ALWAYS, NEVER } policy;
static const char * const policies[] = { [AUTO] = "auto", [ALWAYS] = "always", [NEVER] = "never" };

static struct pmu *our_pmu;
static chainpmu_parser *parse_event;

static int set_policy(const char *word, const struct kernel_param *param)
{
	int index = sysfs_match_string(policies, word);

	if (index < 0) {
		pr_err("take_over must be auto, always or never\n");
		return index;
	}
	policy = index;
	return 0;
}

static int get_policy(char *page, const struct kernel_param *param)
{
	return sprintf(page, "%s\n", policies[policy]);
}

static const struct kernel_param_ops policy_ops = { .set = set_policy, .get = get_policy };
module_param_cb(take_over, &policy_ops, NULL, 0444);
MODULE_PARM_DESC(take_over,
		 "Take generic events from the in-tree driver: auto (those that it cannot serve), always or never");

void chainpmu_take_over_init(struct pmu *pmu, chainpmu_parser *parser)
{
	our_pmu = pmu;
	parse_event = parser;
}

/* These two ask about CPU @id, or for -1 about any CPU. */
static bool intree_lacks_cpu(int id)
{
	if (id < 0)
		return chainpmu_owns_some_cpu();
	return chainpmu_cpu_kind(id) && !chainpmu_cpu(id)->intree;
}

static bool lacks_interrupt(int id)
{
	if (id < 0)
		return chainpmu_some_cpu_has(CHAINPMU_INTERRUPT_NONE);
	return READ_ONCE(chainpmu_cpu(id)->interrupt) == CHAINPMU_INTERRUPT_NONE;
}

bool chainpmu_takes_over(void)
{
	if (!chainpmu_any_intree || policy == NEVER)
		return false;
	return policy == ALWAYS || intree_lacks_cpu(-1) || lacks_interrupt(-1);
}

static bool needs_us(struct perf_event *event)
{
	struct pmu *group = chainpmu_group_pmu(event);

	if (group)
		return group == our_pmu;
	if (policy == NEVER)
		return false;
	if (intree_lacks_cpu(event->cpu))
		return true;
	/* Even by ALWAYS, no profile moves from the interrupt to our timer. */
	return is_sampling_event(event) ? lacks_interrupt(event->cpu) : policy == ALWAYS;
}

/* KVM's events have a context, and a kernel thread makes the watchdog's, or looks for a driver. */
static bool is_the_kernels(const struct perf_event *event)
{
	return event->overflow_handler_context || current->flags & PF_KTHREAD;
}

bool chainpmu_takes_over_event(struct perf_event *event)
{
	struct chainpmu_request request;

	/* During rmmod the core could take no reference on us, and would fail the open. */
	return !event->parent && !is_the_kernels(event) && chainpmu_takes_events() &&
	       module_is_live(THIS_MODULE) && needs_us(event) && !parse_event(event, &request);
}

/* Does this PMU stand for the whole machine, but for the CPUs that firmware has left out? */
static bool is_only_intree_pmu(const struct pmu *pmu)
{
	const struct chainpmu_hw *kinds;
	unsigned int id;

	chainpmu_kinds(&kinds);
	for_each_possible_cpu(id) {
		const struct chainpmu_hw *hw = chainpmu_cpu_kind(id);
		struct arm_pmu *intree = chainpmu_cpu(id)->intree;

		if (hw && (hw->core_type != kinds->core_type ||
			   (intree && chainpmu_intree_pmu(intree) != pmu)))
			return false;
	}
	return true;
}

/* An event that names the in-tree driver comes to us as the raw event that it equals. */
static bool takes_named_event(struct perf_event *event)
{
	u32 type = event->attr.type;

	if (chainpmu_group_pmu(event) != our_pmu &&
	    !(event->cpu < 0 && intree_lacks_cpu(-1) && is_only_intree_pmu(event->pmu)))
		return false;

	private_set_event_type(event, PERF_TYPE_RAW, event->attr.config);
	if (chainpmu_takes_over_event(event))
		return true;
	private_set_event_type(event, type, event->attr.config);
	return false;
}

/*
 * From Linux 6.5 the core offers a generic event to us before the in-tree driver. From 6.6 one
 * can also name a cluster's PMU, and is then offered to that alone: declining it fails the open.
 * We do so only for cycles that no CPU could sample, since perf then samples its clock instead.
 */
static bool may_decline_generic_event(struct perf_event *event)
{
	if (!(event->pmu->capabilities & COMPAT_PMU_CAP_EXTENDED_HW_TYPE))
		return true;
	return is_sampling_event(event) && event->attr.type == PERF_TYPE_HARDWARE &&
	       event->attr.config == PERF_COUNT_HW_CPU_CYCLES &&
	       !chainpmu_some_cpu_has(CHAINPMU_INTERRUPT_NAMED) &&
	       !chainpmu_some_cpu_has(CHAINPMU_INTERRUPT_FOUND);
}

static bool intree_must_decline(struct perf_event *event)
{
	switch (event->attr.type) {
	case PERF_TYPE_HARDWARE:
	case PERF_TYPE_HW_CACHE:
		return may_decline_generic_event(event) && chainpmu_takes_over_event(event);
	case PERF_TYPE_RAW:
		return chainpmu_takes_over_event(event);
	default:
		return event->attr.type == event->pmu->type && takes_named_event(event);
	}
}

/* The driver would refuse to sample, but for the line that we found for some CPU. */
static bool intree_would_refuse(struct perf_event *event)
{
	unsigned int id;

	if (event->parent || is_the_kernels(event) || !is_sampling_event(event) ||
	    !lacks_interrupt(event->cpu))
		return false;

	for_each_possible_cpu(id) {
		if (chainpmu_cpu(id)->lets_intree_sample)
			return true;
	}
	return false;
}

int chainpmu_intree_event_init(struct perf_event *event)
{
	if (intree_must_decline(event))
		return -ENOENT;
	return intree_would_refuse(event) ? -EOPNOTSUPP : chainpmu_intree_own_event_init(event);
}

const char *chainpmu_intree_state_name(void)
{
	if (!chainpmu_any_intree)
		return "absent";
	if (intree_lacks_cpu(-1))
		return "missing-cpus";
	if (lacks_interrupt(-1))
		return "no-interrupt";
	return chainpmu_some_cpu_has(CHAINPMU_INTERRUPT_UNTESTED) ? "untested" : "works";
}

const char *chainpmu_take_over_summary(void)
{
	if (!chainpmu_takes_over())
		return "";
	if (intree_lacks_cpu(-1))
		return "; takes over generic events: the in-tree driver lacks some CPUs";
	if (policy == ALWAYS)
		return "; takes over generic events: take_over=always";
	return "; takes over generic events: those that sample";
}
