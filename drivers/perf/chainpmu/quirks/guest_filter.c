// SPDX-License-Identifier: GPL-2.0

#include <linux/string.h>
#include <linux/tracepoint.h>

#include "../cpu.h"
#include "../event.h"
#include "../recall.h"
#include "guest_filter.h"

/* Each is NULL unless we are attached to it. */
static struct tracepoint *entry_point, *exit_point;

/* An event that starts in between has the host's filter, and rightly: the guest has stopped. */
static void change_filters(bool for_guest)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);
	unsigned long counting = cpu->started & ~cpu->carries;
	bool changed = false;
	unsigned int index;

	for_each_set_bit(index, &counting, PMUV3_MAX_COUNTERS) {
		const struct chainpmu_event *ours = to_chainpmu_event(cpu->events[index]);
		const struct chainpmu_request *request = &ours->request;

		if (request->guest_filter == request->filter)
			continue;
		chainpmu_counter_refilter(&ours->slot, request->event,
					  for_guest ? request->guest_filter : request->filter);
		/* An IPI can stop the event before its filter is changed back. */
		chainpmu_recall_forget(cpu, ours->slot.counters);
		changed = true;
	}
	if (changed)
		isb();
}

/* Interrupts are disabled from here until the guest has run. */
static void guest_is_entered(void *unused, unsigned long pc)
{
	change_filters(true);
}

static void guest_has_exited(void *unused, int reason, unsigned int class, unsigned long pc)
{
	unsigned long flags;

	local_irq_save(flags);
	change_filters(false);
	local_irq_restore(flags);
}

static void attach_if_kvms(struct tracepoint *point, void *unused)
{
	if (!strcmp(point->name, "kvm_entry") &&
	    !tracepoint_probe_register(point, guest_is_entered, NULL))
		entry_point = point;
	if (!strcmp(point->name, "kvm_exit") &&
	    !tracepoint_probe_register(point, guest_has_exited, NULL))
		exit_point = point;
}

bool chainpmu_follows_guests(void)
{
	return entry_point && exit_point;
}

void chainpmu_guest_filter_exit(void)
{
	if (entry_point)
		tracepoint_probe_unregister(entry_point, guest_is_entered, NULL);
	if (exit_point)
		tracepoint_probe_unregister(exit_point, guest_has_exited, NULL);
	entry_point = NULL;
	exit_point = NULL;
	tracepoint_synchronize_unregister();
}

void chainpmu_guest_filter_init(void)
{
	if (!IS_ENABLED(CONFIG_KVM))
		return;

	for_each_kernel_tracepoint(attach_if_kvms, NULL);
	if (chainpmu_follows_guests())
		return;

	chainpmu_guest_filter_exit();
	pr_warn("cannot attach to KVM's tracepoints, so guests are counted with their host\n");
}
