// SPDX-License-Identifier: GPL-2.0

#include "driver.h"
#include "kernel/workarounds.h"

/* An event that starts between the two probes has the host's filter: the guest has stopped. */
static void change_filters(bool for_guest)
{
	const struct chainpmu_ledger *ledger = &chainpmu_this_cpu()->ledger;
	u32 counters = ledger->enabled;
	struct chainpmu_entry *entry;
	bool changed = false;

	while ((entry = chainpmu_ledger_next(ledger, &counters))) {
		const struct chainpmu_request *request = &entry->request;

		if (request->guest_filter == request->filter)
			continue;
		chainpmu_counter_refilter(&entry->slot, request->event,
					  for_guest ? request->guest_filter : request->filter);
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

static struct chainpmu_hook entry_hook = { .name = "kvm_entry", .probe = guest_is_entered };
static struct chainpmu_hook exit_hook = { .name = "kvm_exit", .probe = guest_has_exited };

bool chainpmu_follows_guests(void)
{
	return entry_hook.attached;
}

void chainpmu_guest_filter_init(void)
{
	if (IS_ENABLED(CONFIG_KVM) &&
	    !(chainpmu_hook_attach(&exit_hook) && chainpmu_hook_attach(&entry_hook)))
		pr_warn("cannot attach to KVM's tracepoints, so guests are counted with their host\n");
}

void chainpmu_guest_filter_exit(void)
{
	chainpmu_hook_detach(&entry_hook);
	chainpmu_hook_detach(&exit_hook);
	tracepoint_synchronize_unregister();
}
