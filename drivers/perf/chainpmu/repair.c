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

	return type == chainpmu_counter_type(index, request->event, request->filter) ||
	       type == chainpmu_counter_type(index, request->event, request->guest_filter);
}

/* With only 32 bits, a reset cannot be told from a wrap. */
static bool forget_reset(struct perf_event *event)
{
	const struct chainpmu_slot *slot = &to_chainpmu_event(event)->slot;
	u64 last = local64_read(&event->hw.prev_count);
	u64 position = chainpmu_counter_advance(slot, last);

	if (slot->way != CHAINPMU_NATIVE || (s64)(position - last) >= 0)
		return false;

	local64_set(&event->hw.prev_count, position);
	return true;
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

	is_spoilt = chainpmu_hw_wrong_controls(cpu->hw) || cpu->enabled & ~port_read_pmcntenset();
	for_each_set_bit(index, &counting, PMUV3_MAX_COUNTERS) {
		is_spoilt |= forget_reset(cpu->events[index]);
		is_spoilt |= !has_its_type(to_chainpmu_event(cpu->events[index]));
	}

	if (is_spoilt) {
		chainpmu_warn_of_spoilt_counts();
		chainpmu_suspend(cpu);
		chainpmu_resume(cpu);
	}
	chainpmu_access_update(cpu);
}

/* So that a reset leaves a counter behind its last position, and loses little. */
static void fold_this_cpu(void *unused)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);
	unsigned long counting = cpu->enabled & ~cpu->carries;
	unsigned int index;

	for_each_set_bit(index, &counting, PMUV3_MAX_COUNTERS)
		chainpmu_fold(cpu->events[index]);
}

/* The other module needed an interrupt to reach any CPU but this, and recall.h notices that. */
static bool needs_a_look(int id, void *unused)
{
	return id == smp_processor_id() || READ_ONCE(per_cpu(chainpmu_cpus, id).enabled);
}

static int module_changed(struct notifier_block *block, unsigned long state, void *module)
{
	if (state == MODULE_STATE_COMING)
		on_each_cpu_cond(needs_a_look, fold_this_cpu, NULL, true);
	/* These two follow its init and its exit function. */
	if (state == MODULE_STATE_LIVE || state == MODULE_STATE_GOING)
		on_each_cpu_cond(needs_a_look, repair_this_cpu, NULL, true);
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
}
