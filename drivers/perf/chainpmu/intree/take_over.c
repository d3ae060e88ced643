// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/string.h>

#include "intree.h"
#include "kernel/workarounds.h"

static enum { AUTO, ALWAYS, NEVER } policy;
static const char * const policies[] = { [AUTO] = "auto", [ALWAYS] = "always", [NEVER] = "never" };

static enum chainpmu_intree_state intree_state = CHAINPMU_INTREE_ABSENT;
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
		 "Take generic events from the in-tree driver: auto (if it is broken), always or never");

static bool intree_is_broken(void)
{
	return intree_state == CHAINPMU_INTREE_NO_INTERRUPT ||
	       intree_state == CHAINPMU_INTREE_MISSING_CPUS;
}

bool chainpmu_takes_over(void)
{
	if (policy == AUTO)
		return intree_is_broken();
	return policy == ALWAYS && intree_state != CHAINPMU_INTREE_ABSENT;
}

/* KVM's events have a context, and a kernel thread makes the watchdog's, or looks for a driver. */
static bool is_the_kernels(const struct perf_event *event)
{
	return event->overflow_handler_context || current->flags & PF_KTHREAD;
}

/* Gives the event our own type, if we would accept it. */
static bool adopt(struct perf_event *event)
{
	struct perf_event_attr *attr = &event->attr;
	unsigned int precise_ip = attr->precise_ip;
	struct chainpmu_request request;
	struct { u64 config; } ours = { 0 };

	/* During rmmod the core could take no reference on us, and would fail the open. */
	if (!chainpmu_takes_events() || !module_is_live(THIS_MODULE) || is_the_kernels(event) ||
	    chainpmu_group_mixes_pmus(event, our_pmu))
		return false;

	/* Plain "perf record" sets precise_ip. The in-tree driver ignores it too. */
	if (intree_is_broken())
		attr->precise_ip = 0;
	if (parse_event(event, &request)) {
		attr->precise_ip = precise_ip;
		return false;
	}

	/* The event has no state of ours yet, so keep its type, plus 1, and its config here. */
	event->hw.config_base = attr->type + 1;
	event->hw.config = attr->config;
	CHAINPMU_SET(&ours, CHAINPMU_EVENT, request.event);
	private_set_event_type(event, our_pmu->type, ours.config);
	return true;
}

void chainpmu_restore_event_type(struct perf_event *event)
{
	if (event->hw.config_base)
		private_set_event_type(event, event->hw.config_base - 1, event->hw.config);
}

static void redirect(struct perf_event *event)
{
	struct arm_pmu *intree = NULL;

	/* The core goes on to offer a generic event to every PMU, but a raw one to none. */
	if (adopt(event) || event->attr.type != PERF_TYPE_RAW)
		return;

	if (event->cpu >= 0 && chainpmu_cpu_kind(event->cpu))
		intree = chainpmu_cpu(event->cpu)->intree;
	private_set_event_type(event, chainpmu_intree_pmu(intree ?: chainpmu_any_intree)->type,
			       event->attr.config);
}

int chainpmu_take_over_init(struct pmu *pmu, chainpmu_parser *parser)
{
	our_pmu = pmu;
	parse_event = parser;
	cpus_read_lock();
	if (chainpmu_any_intree)
		intree_state = chainpmu_check_intree(policy != NEVER);
	cpus_read_unlock();
	return chainpmu_takes_over() ? chainpmu_claim_raw_type(redirect) : 0;
}

void chainpmu_take_over_exit(void)
{
	if (chainpmu_takes_over())
		chainpmu_release_raw_type();
}

const char *chainpmu_intree_state_name(void)
{
	static const char * const names[] = {
		[CHAINPMU_INTREE_ABSENT] = "absent",
		[CHAINPMU_INTREE_WORKS] = "works",
		[CHAINPMU_INTREE_UNTESTED] = "untested",
		[CHAINPMU_INTREE_NO_INTERRUPT] = "no-interrupt",
		[CHAINPMU_INTREE_MISSING_CPUS] = "missing-cpus",
	};

	return names[intree_state];
}

#define BECAUSE(reason)	"; takes over generic events: " reason

const char *chainpmu_take_over_summary(void)
{
	if (!chainpmu_takes_over())
		return "";
	if (intree_state == CHAINPMU_INTREE_NO_INTERRUPT)
		return BECAUSE("the in-tree driver's interrupt does not arrive");
	if (intree_state == CHAINPMU_INTREE_MISSING_CPUS)
		return BECAUSE("the in-tree driver lacks some CPUs");
	return BECAUSE("take_over=always");
}
