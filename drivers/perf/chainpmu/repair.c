// SPDX-License-Identifier: GPL-2.0

#include <linux/module.h>
#include <linux/smp.h>
#include <linux/xarray.h>

#include "core/overflow.h"
#include "counting.h"
#include "driver.h"
#include "kernel/workarounds.h"

/* The other modules whose init has yet to end. */
static DEFINE_XARRAY(loading_modules);
static DEFINE_MUTEX(loading_lock);

/* A counter that samples on overflow counts up to 0, so a reset looks like a step forward. */
static bool has_skipped_overflow(struct chainpmu_cpu *cpu, struct perf_event *event)
{
	const struct chainpmu_slot *slot = chainpmu_slot_of(event);
	u64 last = local64_read(&event->hw.prev_count);

	return cpu->sampler.by_overflow && is_sampling_event(event) && (s64)last < 0 &&
	       (s64)chainpmu_counter_read(slot, last) >= 0 &&
	       !(port_read_pmovsclr() & chainpmu_slot_trigger(slot));
}

static bool was_reprogrammed(struct chainpmu_cpu *cpu)
{
	u32 counters = cpu->ledger.enabled;
	bool found = chainpmu_hw_wrong_controls(cpu->hw) || counters & ~port_read_pmcntenset();
	struct perf_event *event;

	while ((event = chainpmu_next_event(cpu, &counters))) {
		const struct chainpmu_request *request = chainpmu_request_of(event);
		const struct chainpmu_slot *slot = chainpmu_slot_of(event);
		u64 filter = request->guest_filter;

		/* An IPI that ends a guest's run comes before the filter is changed back. */
		if (port_read_type(slot->index) !=
		    chainpmu_counter_type(slot->index, request->event, filter))
			filter = request->filter;
		found |= chainpmu_counter_restore_types(slot, request->event, filter);
		found |= has_skipped_overflow(cpu, event);
	}
	return found;
}

static void fold_this_cpu(void *unused)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();

	chainpmu_fold_counters(cpu, cpu->ledger.enabled);
}

static void repair_this_cpu(void *unused)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();
	bool is_reprogrammed;

	if (!cpu->ledger.enabled)
		return;

	is_reprogrammed = was_reprogrammed(cpu);
	if (is_reprogrammed)
		chainpmu_note_reprogramming(cpu);
	fold_this_cpu(NULL);

	/* Restart after a reset too: KVM carries rightly only from CHAINPMU_PAIR_START. */
	if (is_reprogrammed || cpu->was_reset) {
		chainpmu_suspend(cpu);
		chainpmu_resume(cpu);
	}
	cpu->was_reset = false;
	chainpmu_access_update(cpu);
}

/*
 * A module reaches the other CPUs by IPI. With a fold just before the handler and a repair
 * just after it, the interrupted task loses no counts, and never reads a reset counter.
 */
static void ipi_begins(void *unused, const char *reason)
{
	if (!in_nmi())
		fold_this_cpu(NULL);
}

static void ipi_ends(void *unused, const char *reason)
{
	if (!in_nmi())
		repair_this_cpu(NULL);
}

static struct chainpmu_hook entry_hook = { .name = "ipi_entry", .probe = ipi_begins };
static struct chainpmu_hook exit_hook = { .name = "ipi_exit", .probe = ipi_ends };

static void init_begins(struct module *module)
{
	/* Attaching patches the kernel's code, which is not worth it if nobody counts. */
	if (chainpmu_has_open_events()) {
		chainpmu_hook_attach(&entry_hook);
		chainpmu_hook_attach(&exit_hook);
		on_each_cpu(fold_this_cpu, NULL, true);
	}
	xa_store(&loading_modules, (unsigned long)module, module, GFP_KERNEL | __GFP_NOFAIL);
	atomic_inc(&chainpmu_expects_reset);
}

static void detach_probes(void)
{
	chainpmu_hook_detach(&entry_hook);
	chainpmu_hook_detach(&exit_hook);
}

/* No notifier runs before an exit function, so we can look for a reset only after it. */
static void init_or_exit_has_ended(struct module *module)
{
	if (!xa_erase(&loading_modules, (unsigned long)module))
		atomic_inc(&chainpmu_expects_reset);
	if (chainpmu_has_open_events())
		on_each_cpu(repair_this_cpu, NULL, true);
	if (atomic_dec_and_test(&chainpmu_expects_reset))
		detach_probes();
}

static int module_changed(struct notifier_block *block, unsigned long state, void *module)
{
	mutex_lock(&loading_lock);
	if (state == MODULE_STATE_COMING)
		init_begins(module);
	else
		init_or_exit_has_ended(module);
	mutex_unlock(&loading_lock);
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = module_changed };

int chainpmu_repair_init(void)
{
	return register_module_notifier(&module_notifier);
}

void chainpmu_repair_exit(void)
{
	unregister_module_notifier(&module_notifier);
	detach_probes();
	tracepoint_synchronize_unregister();
	xa_destroy(&loading_modules);
}
