// SPDX-License-Identifier: GPL-2.0
/*
 * A CPU that begins to go offline only loses its interrupt: its events are still
 * active then, and the attempt may be rolled back. We give it up once it is dead.
 */

#include <linux/arch_topology.h>
#include <linux/cpu.h>
#include <linux/cpu_pm.h>
#include <linux/cpuhotplug.h>
#include <linux/moduleparam.h>

#include "counting.h"
#include "driver.h"
#include "interrupt/interrupt.h"
#include "intree/intree.h"
#include "sampling/sampling.h"

static enum cpuhp_state online_state, dead_state;
/* Changed with hotplug locked out. */
static bool loaded, hooks_intree;

static unsigned int keep_free;
module_param(keep_free, uint, 0444);
MODULE_PARM_DESC(keep_free, "Event counters of each CPU that only the in-tree driver may use");

/* A thread_id alone proves nothing: old firmware gives one to every core that has MPIDR.MT. */
static bool has_sibling_thread(unsigned int id)
{
	const struct cpu_topology *own = &cpu_topology[id];
	unsigned int other;

	for_each_possible_cpu(other) {
		if (other != id && own->thread_id != -1 &&
		    own->core_id == cpu_topology[other].core_id &&
		    own->package_id == cpu_topology[other].package_id)
			return true;
	}
	return false;
}

/* Learns what PMU the current CPU has, and who else drives it, unless that is known. */
static int identify(struct chainpmu_cpu *cpu, unsigned int id)
{
	struct arm_pmu *intree;
	struct chainpmu_hw hw;
	int err;

	if (cpu->hw || !chainpmu_hw_probe(&hw))
		return 0;

	/* With SMT the cycle counter also runs for sibling threads, unlike CPU_CYCLES. */
	if (has_sibling_thread(id))
		hw.counters &= ~PMUV3_CYCLE_COUNTER;

	intree = chainpmu_any_intree ? chainpmu_intree_find(id) : NULL;
	if (IS_ERR(intree))
		return PTR_ERR(intree);
	if (intree) {
		err = chainpmu_intree_adapt(intree, &hw);
		if (err)
			return err;
		hw.counters &= ~chainpmu_lowest_counters(hw.counters & PMUV3_EVENT_COUNTERS,
							 keep_free);
	}

	cpu->intree = intree;
	cpu->cycle_filter_at_load = port_read_type(PMUV3_CYCLE_INDEX);
	chainpmu_cpu_set_kind(&hw, intree ? chainpmu_intree_used_mask(intree) : NULL);
	return 0;
}

/* The in-tree driver resets the CPUs that it drives, at the same moments and before us. */
static void reset_if_owner(struct chainpmu_cpu *cpu)
{
	if (!cpu->intree)
		chainpmu_hw_reset(cpu->hw);
}

static int examine_this_cpu(void *unused)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();
	int err = identify(cpu, smp_processor_id());

	if (err)
		pr_err("cannot count on CPU%u: %pe\n", smp_processor_id(), ERR_PTR(err));
	else if (cpu->hw)
		chainpmu_interrupt_search(cpu);
	return err;
}

static void hook_this_cpu(void *unused)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();

	if (!hooks_intree || !cpu->ready || !cpu->intree)
		return;

	chainpmu_intree_hook(cpu, chainpmu_intree_event_init, chainpmu_intree_enable);
	/* For the events that are running already. */
	chainpmu_intree_start_polling(cpu);
}

static void log_new_cpu(unsigned int id)
{
	char samples[CHAINPMU_DESCRIPTION_SIZE];

	chainpmu_describe_interrupts(samples, sizeof(samples));
	pr_info("has CPU%u too, samples %s%s\n", id, samples, chainpmu_take_over_summary());
}

static int cpu_came_online(unsigned int id)
{
	struct chainpmu_cpu *cpu = chainpmu_cpu(id);
	bool is_new = cpu->interrupt == CHAINPMU_INTERRUPT_UNSEEN;
	int err = cpu->hw ? 0 : examine_this_cpu(NULL);

	/* An error fails the load, but is no reason to keep a CPU offline. */
	if (!cpu->hw)
		return loaded ? 0 : err;

	/* The PMU may have powered up with its interrupt raised. */
	if (!cpu->ready)
		reset_if_owner(cpu);
	chainpmu_interrupt_online(cpu);
	if (is_new && loaded && cpu->interrupt != CHAINPMU_INTERRUPT_NAMED)
		log_new_cpu(id);

	local_irq_disable();
	/* The test of the interrupt may have slept, and a power-down resets only a ready CPU. */
	if (!cpu->ready)
		reset_if_owner(cpu);
	WRITE_ONCE(cpu->ready, true);
	hook_this_cpu(NULL);
	local_irq_enable();
	return 0;
}

static int cpu_is_going_offline(unsigned int id)
{
	chainpmu_line_disable();
	return 0;
}

/* Also runs for each online CPU at unload. */
static int cpu_died(unsigned int id)
{
	struct chainpmu_cpu *cpu = chainpmu_cpu(id);

	WRITE_ONCE(cpu->ready, false);
	chainpmu_timer_cancel(cpu);
	chainpmu_sampler_cancel(cpu);
	return 0;
}

static int cpu_power_changed(struct notifier_block *block, unsigned long action, void *unused)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();

	if (!cpu->ready)
		return NOTIFY_DONE;

	switch (action) {
	case CPU_PM_ENTER:
		chainpmu_suspend(cpu);
		return NOTIFY_OK;
	case CPU_PM_EXIT:
		reset_if_owner(cpu);
		fallthrough;
	case CPU_PM_ENTER_FAILED:
		chainpmu_resume(cpu);
		return NOTIFY_OK;
	default:
		return NOTIFY_DONE;
	}
}

static struct notifier_block power_notifier = {
	.notifier_call = cpu_power_changed,
	.priority = -1,	/* after the in-tree driver's reset */
};

/* A module that opens the cycle counter to user space may rely on its filter as it was. */
static void leave_this_cpu(void *unused)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();

	if (cpu->hw && !chainpmu_ledger_used(&cpu->ledger))
		chainpmu_hw_leave(cpu->cycle_filter_at_load);
}

static void leave_pmus(void)
{
	cpu_pm_unregister_notifier(&power_notifier);
	/* Not every kernel waits for a CPU that is inside the notifier. */
	synchronize_rcu();
	on_each_cpu(leave_this_cpu, NULL, true);
}

static int __init start_following_cpus(void)
{
	unsigned int id;
	int ret = 0;

	cpus_read_lock();
	for_each_online_cpu(id)
		ret = ret ?: smp_call_on_cpu(id, examine_this_cpu, NULL, false);
	if (!ret)
		ret = cpuhp_setup_state_cpuslocked(CPUHP_AP_ONLINE_DYN, "perf/chainpmu:online",
						   cpu_came_online, cpu_is_going_offline);
	loaded = ret >= 0;
	cpus_read_unlock();
	return ret;
}

int __init chainpmu_power_init(void)
{
	unsigned int id;
	int ret;

	for_each_possible_cpu(id) {
		chainpmu_timer_init(chainpmu_cpu(id));
		chainpmu_sampler_init(chainpmu_cpu(id));
	}

	ret = chainpmu_interrupts_init();
	if (ret)
		return ret;

	ret = cpu_pm_register_notifier(&power_notifier);
	if (ret)
		goto exit_interrupts;

	ret = cpuhp_setup_state(CPUHP_BP_PREPARE_DYN, "perf/chainpmu:dead", NULL, cpu_died);
	if (ret < 0)
		goto leave_pmus;
	dead_state = ret;

	ret = start_following_cpus();
	if (ret < 0)
		goto remove_dead_state;
	online_state = ret;
	return 0;

remove_dead_state:
	cpuhp_remove_state(dead_state);
leave_pmus:
	leave_pmus();
exit_interrupts:
	chainpmu_interrupts_exit();
	return ret;
}

void chainpmu_power_exit(void)
{
	cpuhp_remove_state(online_state);
	chainpmu_interrupts_exit();
	cpuhp_remove_state(dead_state);
	leave_pmus();
}

void chainpmu_hook_intree(void)
{
	unsigned int id;

	cpus_read_lock();
	hooks_intree = true;
	/* One at a time, since CPUs share a PMU. */
	for_each_online_cpu(id)
		smp_call_function_single(id, hook_this_cpu, NULL, true);
	cpus_read_unlock();
}

void chainpmu_unhook_intree(void)
{
	unsigned int id;

	cpus_read_lock();
	hooks_intree = false;
	for_each_possible_cpu(id) {
		if (chainpmu_cpu(id)->intree)
			chainpmu_intree_unhook(chainpmu_cpu(id));
	}
	cpus_read_unlock();
}
