/* SPDX-License-Identifier: GPL-2.0 */
/* What a PMU needs from the kernel, and a module does not get. */
#ifndef CHAINPMU_WORKAROUNDS_H
#define CHAINPMU_WORKAROUNDS_H

#include <linux/tracepoint.h>

#include "private.h"

/* A probe on a tracepoint that the kernel does not export, and that is found by name. */
struct chainpmu_hook {
	const char *name;
	void *probe;
	struct tracepoint *attached;
};

#ifdef CONFIG_TRACEPOINTS

static inline void chainpmu_attach_if_named(struct tracepoint *point, void *wanted)
{
	struct chainpmu_hook *hook = wanted;

	if (!strcmp(point->name, hook->name) &&
	    !tracepoint_probe_register(point, hook->probe, NULL))
		hook->attached = point;
}

/*
 * This and the next take the hotplug lock, which nests outside perf's mutexes, and do nothing
 * the second time. A probe may run on until tracepoint_synchronize_unregister().
 */
static inline bool chainpmu_hook_attach(struct chainpmu_hook *hook)
{
	if (!hook->attached)
		for_each_kernel_tracepoint(chainpmu_attach_if_named, hook);
	return hook->attached;
}

static inline void chainpmu_hook_detach(struct chainpmu_hook *hook)
{
	if (hook->attached)
		tracepoint_probe_unregister(hook->attached, hook->probe, NULL);
	hook->attached = NULL;
}

#else

static inline bool chainpmu_hook_attach(struct chainpmu_hook *hook) { return false; }
static inline void chainpmu_hook_detach(struct chainpmu_hook *hook) { }

#endif /* CONFIG_TRACEPOINTS */

/*
 * registration.c: perf_pmu_register() announces a PMU to udev, and on some kernels offers it
 * events, before it has allocated the per-CPU contexts. An event, or a udev rule that writes to
 * perf_event_mux_interval_ms, would then follow a NULL pointer.
 */

/* Has no files. Among a PMU's groups, it holds back the uevent of the PMU's device. */
extern const struct attribute_group chainpmu_no_uevent_group;

/* Call after perf_pmu_register(). Sends that uevent. */
void chainpmu_start_taking_events(struct pmu *pmu);

/*
 * Call first at unloading. From Linux 6.5 the core offers generic events to the newest PMU first,
 * and fails the open if it gets no reference on the module. This lets them pass on to the in-tree
 * driver. They still fail in the instant before the call, which a module cannot prevent.
 */
void chainpmu_stop_taking_events(struct pmu *pmu);

bool chainpmu_takes_events(void);

/*
 * unload.c: The perf core keeps pointers to a PMU beyond its last event, with no reference on
 * its module. This keeps rmmod safe from three of them:
 *
 * - A software event that joins a group of ours points to our PMU until it is closed, even
 *   after our events are closed and its task has exited. We hold the module for such an
 *   event, and poll for its end.
 * - Before Linux 6.2, a task that we have counted points to us until it exits.
 * - From Linux 6.2, unregistering frees the multiplexing timers without cancelling them.
 */
void chainpmu_note_event_opened(struct perf_event *event);
void chainpmu_note_event_closed(struct perf_event *event);
bool chainpmu_has_open_events(void);

/* Call before perf_pmu_unregister(). */
void chainpmu_prepare_unload(struct pmu *pmu);

/*
 * The hardware PMU of the group that a new event joins, or NULL. Before Linux 6.2 the perf core
 * lets one group hold events of two, which it cannot schedule. Each driver has to refuse that.
 */
static inline struct pmu *chainpmu_group_pmu(struct perf_event *event)
{
	struct perf_event *sibling, *leader = event->group_leader;

	if (event == leader)
		return NULL;

	for_each_sibling_event(sibling, leader) {
		if (!is_software_event(sibling))
			return sibling->pmu;
	}
	return is_software_event(leader) ? NULL : leader->pmu;
}

#endif /* CHAINPMU_WORKAROUNDS_H */
