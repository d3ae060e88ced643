// SPDX-License-Identifier: GPL-2.0
/*
 * A CPU that begins to go offline only loses its interrupt: its events are still
 * live then, and the attempt may be rolled back. It is given up once it is dead.
 */

#include <linux/cpu_pm.h>
#include <linux/cpuhotplug.h>

#include "fold.h"
#include "irq.h"
#include "power.h"
#include "sample.h"
#include "schedule.h"

static enum cpuhp_state online_state, dead_state;
static bool loaded;

/* The in-tree driver resets the CPUs that it drives, at the same moments and before us. */
static void reset_if_owner(struct chainpmu_cpu *cpu)
{
	if (cpu->intree)
		return;

	chainpmu_hw_reset(cpu->hw);
	cpu->stale = cpu->hw->counters | PMUV3_CYCLE_COUNTER;
}

static int cpu_came_online(unsigned int id)
{
	struct chainpmu_cpu *cpu = per_cpu_ptr(&chainpmu_cpus, id);
	int err = chainpmu_cpu_identify();

	if (err) {
		pr_err("cannot count on CPU%u: %pe\n", id, ERR_PTR(err));
		/* That fails the load, but is no reason to keep a CPU offline. */
		return READ_ONCE(loaded) ? 0 : err;
	}

	if (!cpu->hw)
		return 0;

	/* It may have powered up with its interrupt raised. */
	if (!cpu->ready)
		reset_if_owner(cpu);
	if (!chainpmu_irq_online(cpu) && READ_ONCE(loaded))
		pr_info("CPU%u samples by timer: its PMU interrupt does not arrive\n", id);

	/* Again, and in one step: that may have slept, and a power-down resets only a ready CPU. */
	if (!cpu->ready) {
		local_irq_disable();
		reset_if_owner(cpu);
		WRITE_ONCE(cpu->ready, true);
		local_irq_enable();
	}
	return 0;
}

static int cpu_is_going_offline(unsigned int id)
{
	chainpmu_irq_offline();
	return 0;
}

/* Also runs for each online CPU at unload. */
static int cpu_died(unsigned int id)
{
	struct chainpmu_cpu *cpu = per_cpu_ptr(&chainpmu_cpus, id);

	WRITE_ONCE(cpu->ready, false);
	chainpmu_fold_timer_cancel(cpu);
	chainpmu_sampler_cancel(cpu);
	return 0;
}

static int cpu_power_changed(struct notifier_block *block, unsigned long action, void *unused)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);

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

static void unregister_power_notifier(void)
{
	cpu_pm_unregister_notifier(&power_notifier);
	/* Not every kernel waits for a CPU that is inside the notifier. */
	synchronize_rcu();
}

int chainpmu_power_init(void)
{
	unsigned int id;
	int ret;

	for_each_possible_cpu(id) {
		chainpmu_fold_timer_init(per_cpu_ptr(&chainpmu_cpus, id));
		chainpmu_sampler_init(per_cpu_ptr(&chainpmu_cpus, id));
	}

	ret = cpu_pm_register_notifier(&power_notifier);
	if (ret)
		return ret;

	ret = cpuhp_setup_state(CPUHP_BP_PREPARE_DYN, "perf/chainpmu:dead", NULL, cpu_died);
	if (ret < 0)
		goto unregister_notifier;
	dead_state = ret;

	ret = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "perf/chainpmu:online", cpu_came_online,
				cpu_is_going_offline);
	if (ret < 0)
		goto remove_dead_state;
	online_state = ret;

	WRITE_ONCE(loaded, true);
	return 0;

remove_dead_state:
	chainpmu_irqs_free();
	cpuhp_remove_state(dead_state);
unregister_notifier:
	unregister_power_notifier();
	return ret;
}

void chainpmu_power_exit(void)
{
	cpuhp_remove_state(online_state);
	chainpmu_irqs_free();
	cpuhp_remove_state(dead_state);
	unregister_power_notifier();
}
