// SPDX-License-Identifier: GPL-2.0
/* chainpmu: exact 64-bit counts on any Arm PMUv3. Start at Documentation/internals.md. */

#include <linux/chainpmu.h>
#include <linux/module.h>

#include "access.h"
#include "access_switch.h"
#include "compat.h"
#include "controls.h"
#include "cpu.h"
#include "debugfs.h"
#include "fold.h"
#include "irq.h"
#include "node.h"
#include "open.h"
#include "power.h"
#include "quirks/guest_filter.h"
#include "quirks/registration_gate.h"
#include "quirks/safe_unload.h"
#include "quirks/task_switch.h"
#include "repair.h"
#include "schedule.h"
#include "sysfs.h"
#include "sysfs_events.h"
#include "take_over.h"

static struct pmu chainpmu = {
	.module		= THIS_MODULE,
	.task_ctx_nr	= perf_hw_context,
	.capabilities	= PERF_PMU_CAP_EXTENDED_REGS | COMPAT_PMU_CAP_EXTENDED_HW_TYPE |
			  COMPAT_PMU_CAP_SECOND_CORE_PMU,
	.attr_groups	= chainpmu_attr_groups,
	.event_init	= chainpmu_event_init,
	.pmu_disable	= chainpmu_pmu_disable,
	.pmu_enable	= chainpmu_pmu_enable,
	.add		= chainpmu_add,
	.del		= chainpmu_del,
	.start		= chainpmu_start,
	.stop		= chainpmu_stop,
	.read		= chainpmu_fold,
	.event_idx	= chainpmu_event_idx,
};

static void access_switched(bool on)
{
	if (on)
		chainpmu_watch_turns();
	else
		chainpmu_access_switched_off();
}

static int __init chainpmu_init(void)
{
	const struct chainpmu_hw *kinds;
	int err;

	err = chainpmu_cpus_init();
	if (err)
		return err;

	err = chainpmu_nodes_init();
	if (err)
		goto exit_cpus;

	err = chainpmu_power_init();
	if (err)
		goto exit_nodes;

	if (!chainpmu_kinds(&kinds)) {
		pr_err("no CPU has a PMUv3; in a virtual machine, enable the guest's PMU\n");
		err = -ENODEV;
		goto exit_power;
	}

	err = chainpmu_repair_init();
	if (err)
		goto exit_power;

	err = chainpmu_take_over_init(&chainpmu);
	if (err)
		goto exit_repair;

	chainpmu_access_switch_init(access_switched);
	chainpmu_guest_filter_init();
	chainpmu_list_events();
	err = perf_pmu_register(&chainpmu, CHAINPMU_NAME, -1);
	if (err)
		goto exit_gate;

	chainpmu_debugfs_init();
	chainpmu_open_gate(true);
	pr_info("ready, ownership: %s, samples %s%s\n", chainpmu_ownership(),
		chainpmu_irqs_summary(), chainpmu_take_over_summary());
	return 0;

exit_gate:
	chainpmu_open_gate(false);
	chainpmu_guest_filter_exit();
	chainpmu_access_switch_exit();
	chainpmu_take_over_exit();
exit_repair:
	chainpmu_repair_exit();
exit_power:
	chainpmu_power_exit();
	chainpmu_stop_watching_turns();
exit_nodes:
	chainpmu_nodes_exit();
exit_cpus:
	chainpmu_cpus_exit();
	return err;
}
module_init(chainpmu_init);

static void __exit chainpmu_exit(void)
{
	chainpmu_step_aside(&chainpmu);
	chainpmu_take_over_exit();
	chainpmu_debugfs_exit();
	chainpmu_access_switch_exit();
	chainpmu_prepare_unload(&chainpmu);
	perf_pmu_unregister(&chainpmu);
	chainpmu_guest_filter_exit();
	chainpmu_repair_exit();
	chainpmu_controls_exit();
	chainpmu_power_exit();
	/* Only now: that has ended the turn of every task that may still have had access. */
	chainpmu_stop_watching_turns();
	chainpmu_nodes_exit();
	chainpmu_cpus_exit();
}
module_exit(chainpmu_exit);

MODULE_DESCRIPTION("Exact 64-bit perf counts on any Arm PMUv3");
MODULE_LICENSE("GPL");
MODULE_VERSION(CHAINPMU_VERSION);
