/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Before Linux 6.2 the perf core lets one group hold events of two hardware PMUs,
 * which it cannot schedule as one. Each driver has to refuse that itself.
 */
#ifndef CHAINPMU_QUIRKS_MIXED_GROUPS_H
#define CHAINPMU_QUIRKS_MIXED_GROUPS_H

#include <linux/perf_event.h>

static inline bool chainpmu_group_mixes_pmus(struct perf_event *event, const struct pmu *pmu)
{
	struct perf_event *sibling, *leader = event->group_leader;

	if (event == leader)
		return false;

	for_each_sibling_event(sibling, leader) {
		if (sibling->pmu != pmu && !is_software_event(sibling))
			return true;
	}
	return leader->pmu != pmu && !is_software_event(leader);
}

#endif /* CHAINPMU_QUIRKS_MIXED_GROUPS_H */
