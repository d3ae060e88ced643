// SPDX-License-Identifier: GPL-2.0
/*
 * A bad neighbour. It takes something that chainpmu registers at load, so that the
 * registration really fails; or resets the PMU as it loads and stops it as it unloads;
 * or keeps interrupts off; or leaks memory.
 */

#include <linux/cpuhotplug.h>
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/of_irq.h>
#include <linux/perf_event.h>
#include <linux/slab.h>
#include <linux/sysctl.h>

static bool pmu_name, prepare_states, online_states, debugfs_name, sysctl_name, interrupt;
module_param(pmu_name, bool, 0);
module_param(prepare_states, bool, 0);
module_param(online_states, bool, 0);
module_param(debugfs_name, bool, 0);
module_param(sysctl_name, bool, 0);
module_param(interrupt, bool, 0);

static bool stray_interrupt, stops_pmu, resets_pmu, naps, leaks, waits;
module_param(stray_interrupt, bool, 0);
module_param(waits, bool, 0);
module_param(stops_pmu, bool, 0);
module_param(resets_pmu, bool, 0);
module_param(naps, bool, 0);
module_param(leaks, bool, 0);

static int refuse_event(struct perf_event *event)
{
	return -ENOENT;
}

static struct pmu pmu = {
	.module		= THIS_MODULE,
	.task_ctx_nr	= perf_invalid_context,
	.event_init	= refuse_event,
};

static int value;
static struct ctl_table table[] = {
	{
		.procname	= "perf_user_access",
		.data		= &value,
		.maxlen		= sizeof(value),
		.mode		= 0644,
		.proc_handler	= proc_dointvec,
	},
#ifndef register_sysctl	/* the macro passes the size instead */
	{ }
#endif
};

static struct ctl_table_header *sysctl;
static struct dentry *directory;
static DECLARE_BITMAP(states, CPUHP_ONLINE);
static DEFINE_PER_CPU(int, cookie);
static int irq;

static int take_all_states(enum cpuhp_state range)
{
	int state;

	while ((state = cpuhp_setup_state_nocalls(range, "squatter", NULL, NULL)) > 0)
		set_bit(state, states);
	return state == -ENOSPC ? 0 : state;
}

static irqreturn_t ignore_interrupt(int number, void *unused)
{
	return IRQ_NONE;
}

static void find_interrupt(void)
{
	struct device_node *node = of_find_node_by_path("/pmu");

	irq = irq_of_parse_and_map(node, 0);
	of_node_put(node);
}

/* The next driver to enable the line gets an interrupt with no overflow behind it. */
static void leave_interrupt_pending(void *unused)
{
	WARN_ON(irq_set_irqchip_state(irq, IRQCHIP_STATE_PENDING, true));
}

static int stall(const char *text, const struct kernel_param *param)
{
	unsigned int ms;
	int err = kstrtouint(text, 10, &ms);
	u64 end;

	if (err)
		return err;

	local_irq_disable();
	end = ktime_get_ns() + (u64)ms * NSEC_PER_MSEC;
	/* An emulator passes through NOPs far faster than it reads the clock. */
	while (ktime_get_ns() < end) {
		unsigned int i;

		for (i = 0; i < 1000; i++)
			asm volatile(".rept 500; nop; .endr");
	}
	local_irq_enable();
	return 0;
}

static const struct kernel_param_ops stall_ops = { .set = stall };
module_param_cb(stall_ms, &stall_ops, NULL, 0200);

/* Shows PMCR_EL0.E and PMCCFILTR_EL0 of the reader's CPU. */
static int show_controls(char *page, const struct kernel_param *param)
{
	return sprintf(page, "%llu %llx\n", read_sysreg(pmcr_el0) & 1, read_sysreg(pmccfiltr_el0));
}

static const struct kernel_param_ops controls_ops = { .get = show_controls };
module_param_cb(controls, &controls_ops, NULL, 0400);

static void count_cycles_everywhere(void *unused)
{
	write_sysreg(0, pmccfiltr_el0);
}

/* As the modules do that open the counters to user space. */
static void stop_pmu(void *unused)
{
	write_sysreg(0, pmcr_el0);
	write_sysreg(U32_MAX, pmcntenclr_el0);
	write_sysreg(0, pmuserenr_el0);
	isb();
}

static void reset_counters(void)
{
	/* PMCR_EL0.P and C */
	write_sysreg(read_sysreg(pmcr_el0) | 0x6, pmcr_el0);
	isb();
}

static void reset_pmu(void *unused)
{
	reset_counters();
	/* PMUSERENR_EL0.EN and CR */
	write_sysreg(0x5, pmuserenr_el0);
	isb();
}

/* Lets this CPU's other tasks run between a reset and the end of the load. */
static int reset_and_nap(void)
{
	int i;

	for (i = 0; i < 20; i++) {
		reset_counters();
		usleep_range(1000, 2000);
	}
	return 0;
}

/* Many, since the allocator keeps stale pointers to its last few dozen, and those hide them. */
static int leak_memory(void)
{
	int i;

	for (i = 0; i < 256; i++) {
		if (!kmalloc(64, GFP_KERNEL))
			return -ENOMEM;
	}
	return 0;
}

static int __init squatter_init(void)
{
	if (resets_pmu)
		on_each_cpu(reset_pmu, NULL, true);
	if (stops_pmu)
		return 0;
	if (naps)
		return reset_and_nap();
	if (leaks)
		return leak_memory();
	if (pmu_name)
		return perf_pmu_register(&pmu, "chainpmu", -1);
	if (prepare_states || online_states)
		return take_all_states(online_states ? CPUHP_AP_ONLINE_DYN : CPUHP_BP_PREPARE_DYN);
	if (waits) {
		on_each_cpu(count_cycles_everywhere, NULL, true);
		return 0;
	}
	if (interrupt || stray_interrupt)
		find_interrupt();
	if (interrupt)
		return request_percpu_irq(irq, ignore_interrupt, "squatter", &cookie);
	if (stray_interrupt) {
		on_each_cpu(leave_interrupt_pending, NULL, true);
		return 0;
	}
	if (debugfs_name) {
		directory = debugfs_create_dir("chainpmu", NULL);
		return PTR_ERR_OR_ZERO(directory);
	}
	if (sysctl_name) {
		sysctl = register_sysctl("kernel", table);
		return sysctl ? 0 : -EEXIST;
	}
	return -EINVAL;
}
module_init(squatter_init);

static void __exit squatter_exit(void)
{
	unsigned int state;

	if (stops_pmu)
		on_each_cpu(stop_pmu, NULL, true);
	if (pmu_name)
		perf_pmu_unregister(&pmu);
	for_each_set_bit(state, states, CPUHP_ONLINE)
		cpuhp_remove_state_nocalls(state);
	if (interrupt)
		free_percpu_irq(irq, &cookie);
	debugfs_remove(directory);
	unregister_sysctl_table(sysctl);
}
module_exit(squatter_exit);

MODULE_DESCRIPTION("A bad neighbour for chainpmu's stress tests");
MODULE_LICENSE("GPL");
