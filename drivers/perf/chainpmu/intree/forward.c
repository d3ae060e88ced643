// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>

#include "intree.h"
#include "kernel/workarounds.h"

static bool interrupt_arrives_for(const struct perf_event *event)
{
	if (event->cpu >= 0)
		return chainpmu_has_interrupt(chainpmu_cpu(event->cpu));
	return chainpmu_every_cpu_has_interrupt();
}

/* The in-tree driver's PMU that has every CPU on which the event may run, or NULL. */
static struct pmu *intree_pmu_for(const struct perf_event *event)
{
	struct arm_pmu *intree = event->cpu >= 0 ? chainpmu_cpu(event->cpu)->intree :
						   chainpmu_any_intree;
	const struct chainpmu_hw *kinds;

	if (!intree)
		return NULL;
	/* On mixed cores, that driver could not tie a later member of the group to a type. */
	if (event->cpu < 0 && (!chainpmu_intree_has_every_cpu(intree) ||
			       chainpmu_kinds(&kinds) > 1))
		return NULL;
	return chainpmu_intree_pmu(intree);
}

static bool is_intree(const struct pmu *pmu)
{
	unsigned int id;

	for_each_possible_cpu(id) {
		struct arm_pmu *intree = chainpmu_cpu_kind(id) ? chainpmu_cpu(id)->intree : NULL;

		if (intree && chainpmu_intree_pmu(intree) == pmu)
			return true;
	}
	return false;
}

static bool intree_can_serve(struct perf_event *event, const struct chainpmu_request *request)
{
	const struct chainpmu_hw *kinds;

	if (is_sampling_event(event) && !interrupt_arrives_for(event))
		return false;
	if (request->in_pmccntr || (request->threshold && !chainpmu_intree_knows_thresholds()))
		return false;
	return !request->core_type || event->cpu >= 0 || chainpmu_kinds(&kinds) == 1;
}

/* That driver would chain even where the core cannot. A sampler needs its interrupt anyway. */
static bool keeps_long(struct perf_event *event)
{
	const struct chainpmu_hw *hw, *kinds;
	unsigned int nr_kinds = chainpmu_kinds(&kinds);

	for (hw = kinds; hw < kinds + nr_kinds; hw++) {
		if (!chainpmu_hw_chains(hw) && !chainpmu_hw_has_64bit_counters(hw))
			return false;
	}
	return !is_sampling_event(event);
}

bool chainpmu_forward(struct perf_event *event, const struct chainpmu_request *request)
{
	struct perf_event_attr *attr = &event->attr;
	struct pmu *group = chainpmu_group_pmu(event);
	struct pmu *pmu = group ?: is_sampling_event(event) ? intree_pmu_for(event) : NULL;

	if (!pmu || pmu == event->pmu || !is_intree(pmu) || !intree_can_serve(event, request))
		return false;

	if (event->cpu >= 0 &&
	    chainpmu_request_is_dormant(request, chainpmu_cpu_kind(event->cpu))) {
		/* In the other driver's group, this too takes no counter and counts nothing. */
		if (group)
			private_set_event_type(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
		return group;
	}

	if (!keeps_long(event))
		CHAINPMU_SET(attr, CHAINPMU_LONG, 0);
	/* A reader of ours might misread that driver's page. */
	CHAINPMU_SET(attr, CHAINPMU_RDPMC, 0);
	attr->config2 = 0;
	/* It refuses this, which we accept only for a task, where it means nothing. */
	attr->exclude_idle = 0;
	private_set_event_type(event, pmu->type, request->event);
	return true;
}
