// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>
#include <linux/module.h>
#include <linux/string.h>

#include "cpu.h"
#include "intree.h"
#include "intree_check.h"
#include "open.h"
#include "quirks/mixed_groups.h"
#include "quirks/raw_type.h"
#include "quirks/registration_gate.h"
#include "take_over.h"

static enum { AUTO, ALWAYS, NEVER } policy;
static const char * const policies[] = { [AUTO] = "auto", [ALWAYS] = "always", [NEVER] = "never" };

static enum chainpmu_intree_state intree_state;
static struct pmu *our_pmu;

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

/* Makes it an event of our own type, if we would accept that. */
static bool adopt(struct perf_event *event)
{
	struct perf_event_attr *attr = &event->attr;
	unsigned int precise_ip = attr->precise_ip;
	struct chainpmu_request request;

	/* During rmmod the core could take no reference on us, and would fail the open. */
	if (!chainpmu_gate_is_open() || !module_is_live(THIS_MODULE) || is_the_kernels(event) ||
	    chainpmu_group_mixes_pmus(event, our_pmu))
		return false;

	/* Plain "perf record" asks for it. The in-tree driver ignores it too. */
	if (intree_is_broken())
		attr->precise_ip = 0;
	if (chainpmu_parse_event(event, &request)) {
		attr->precise_ip = precise_ip;
		return false;
	}

	attr->type = our_pmu->type;
	attr->config = 0;
	CHAINPMU_SET(attr, CHAINPMU_EVENT, request.event);
	return true;
}

static void redirect(struct perf_event *event)
{
	struct arm_pmu *intree = NULL;

	/* The core goes on to offer a generic event to every PMU, but a raw one to none. */
	if (adopt(event) || event->attr.type != PERF_TYPE_RAW)
		return;

	if (event->cpu >= 0 && chainpmu_cpu_kind(event->cpu))
		intree = per_cpu(chainpmu_cpus, event->cpu).intree;
	event->attr.type = chainpmu_intree_type(intree ?: chainpmu_any_intree());
}

int chainpmu_take_over_init(struct pmu *pmu)
{
	our_pmu = pmu;
	intree_state = chainpmu_check_intree(policy != NEVER);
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
