// SPDX-License-Identifier: GPL-2.0

#include <linux/module.h>
#include <linux/smp.h>

#include "access.h"
#include "controls.h"
#include "fold.h"
#include "recall.h"
#include "repair.h"
#include "schedule.h"

static bool has_its_type(const struct chainpmu_event *ours)
{
	const struct chainpmu_request *request = &ours->request;
	u32 index = ours->slot.index;
	u64 type = port_read_type(index);

	if (type == chainpmu_counter_type(index, request->event, request->filter) ||
	    type == chainpmu_counter_type(index, request->event, request->guest_filter))
		return true;

	/* A PMU need not keep a filter or an event's number that it lacks. */
	chainpmu_counter_refilter(&ours->slot, request->event, request->filter);
	isb();
	return port_read_type(index) == type;
}

static void fold_all(struct chainpmu_cpu *cpu)
{
	unsigned long counting = cpu->enabled & ~cpu->carries;
	unsigned int index;

	for_each_set_bit(index, &counting, PMUV3_MAX_COUNTERS)
		chainpmu_fold(cpu->events[index]);
}

static void prepare_this_cpu(void *unused)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);

	chainpmu_recall_expect_rival(cpu);
	/* So that a reset leaves a counter behind its last position, and loses little. */
	fold_all(cpu);
}

static void repair_this_cpu(void *unused)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);
	unsigned long counting = cpu->enabled & ~cpu->carries;
	unsigned int index;
	bool is_spoilt;

	chainpmu_recall_forget(cpu, U32_MAX);
	if (!counting)
		return;

	/* Before a counter that was reset has made up for it. */
	fold_all(cpu);

	is_spoilt = chainpmu_hw_wrong_controls(cpu->hw) || cpu->enabled & ~port_read_pmcntenset();
	for_each_set_bit(index, &counting, PMUV3_MAX_COUNTERS)
		is_spoilt |= !has_its_type(to_chainpmu_event(cpu->events[index]));

	if (is_spoilt) {
		chainpmu_warn_of_reprogramming();
		chainpmu_suspend(cpu);
		chainpmu_resume(cpu);
	}
	chainpmu_access_update(cpu);
}

static int module_changed(struct notifier_block *block, unsigned long state, void *module)
{
	unsigned long key = (unsigned long)module;

	if (state == MODULE_STATE_COMING) {
		xa_store(&chainpmu_loading_modules, key, module, GFP_KERNEL | __GFP_NOFAIL);
		on_each_cpu(prepare_this_cpu, NULL, true);
	}
	/* These two follow its init and its exit function. */
	if (state == MODULE_STATE_LIVE || state == MODULE_STATE_GOING) {
		xa_erase(&chainpmu_loading_modules, key);
		on_each_cpu(repair_this_cpu, NULL, true);
	}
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
	xa_destroy(&chainpmu_loading_modules);
}
