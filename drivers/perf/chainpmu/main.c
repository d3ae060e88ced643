// SPDX-License-Identifier: GPL-2.0
/* chainpmu: exact 64-bit counts on Arm PMUv3. See Documentation/development/internals.md. */

#include <linux/chainpmu.h>
#include <linux/module.h>

#include "access/access.h"
#include "driver.h"
#include "interrupt/interrupt.h"
#include "intree/intree.h"
#include "kernel/workarounds.h"
#include "state/fold.h"
#include "sysfs/sysfs.h"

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

static void sysctl_changed(bool on)
{
	if (on)
		chainpmu_follow_switches();
	else
		chainpmu_access_sysctl_went_off();
}

static int __init chainpmu_init(void)
{
	char samples[CHAINPMU_DESCRIPTION_SIZE];
	const struct chainpmu_hw *kinds;
	int err;

	chainpmu_any_intree = chainpmu_intree_find(-1);
	if (IS_ERR(chainpmu_any_intree))
		return PTR_ERR(chainpmu_any_intree);

	err = chainpmu_cpus_init();
	if (err)
		return err;

	err = chainpmu_power_init();
	if (err)
		goto exit_cpus;

	if (!chainpmu_kinds(&kinds)) {
		pr_err("no CPU has a PMUv3; in a virtual machine, enable the guest's PMU\n");
		err = -ENODEV;
		goto exit_power;
	}

	err = chainpmu_repair_init();
	if (err)
		goto exit_power;

	chainpmu_take_over_init(&chainpmu, chainpmu_parse_event);
	chainpmu_sysctl_init(sysctl_changed);
	chainpmu_guest_filter_init();
	chainpmu_list_events();
	err = perf_pmu_register(&chainpmu, CHAINPMU_NAME, -1);
	if (err)
		goto exit_sysctl;

	chainpmu_debugfs_init();
	chainpmu_hook_intree();
	chainpmu_start_taking_events(&chainpmu);
	chainpmu_describe_interrupts(samples, sizeof(samples));
	pr_info("ready, ownership: %s, samples %s%s\n", chainpmu_ownership(), samples,
		chainpmu_take_over_summary());
	return 0;

exit_sysctl:
	chainpmu_guest_filter_exit();
	chainpmu_sysctl_exit();
	chainpmu_repair_exit();
exit_power:
	chainpmu_power_exit();
	chainpmu_stop_following_switches();
exit_cpus:
	chainpmu_cpus_exit();
	return err;
}
module_init(chainpmu_init);

static void __exit chainpmu_exit(void)
{
	chainpmu_stop_taking_events(&chainpmu);
	chainpmu_unhook_intree();
	chainpmu_debugfs_exit();
	chainpmu_sysctl_exit();
	chainpmu_prepare_unload(&chainpmu);
	perf_pmu_unregister(&chainpmu);
	chainpmu_guest_filter_exit();
	chainpmu_repair_exit();
	chainpmu_fold_exit();
	chainpmu_power_exit();
	/* Removing the hotplug state has switched out every task that may have had access. */
	chainpmu_stop_following_switches();
	chainpmu_cpus_exit();
}
module_exit(chainpmu_exit);

MODULE_DESCRIPTION("Exact 64-bit perf counts on any Arm PMUv3");
MODULE_LICENSE("GPL");
MODULE_VERSION(CHAINPMU_VERSION);
