// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>
#include <linux/irq.h>
#include <linux/irqdesc.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/platform_device.h>

#include "interrupt.h"
#include "kernel/compat.h"

static DEFINE_PER_CPU(int, named_irq);
static bool registered;

int chainpmu_node_irq(unsigned int id)
{
	return per_cpu(named_irq, id);
}

static int note_private_irq(struct platform_device *pdev, int irq)
{
	cpumask_var_t cpus;
	unsigned int id;

	if (!zalloc_cpumask_var(&cpus, GFP_KERNEL))
		return -ENOMEM;

	compat_private_irq_cpus(pdev, irq, cpus);
	for_each_cpu(id, cpus)
		per_cpu(named_irq, id) = irq;
	free_cpumask_var(cpus);
	return 0;
}

/* The binding lists the interrupts in the order of the CPUs, unless the node says otherwise. */
static int cpu_of_spi(struct device_node *node, int index)
{
	struct device_node *cpu_node;
	int id;

	if (!of_find_property(node, "interrupt-affinity", NULL))
		return index;

	cpu_node = of_parse_phandle(node, "interrupt-affinity", index);
	id = cpu_node ? of_cpu_node_to_id(cpu_node) : -ENODEV;
	of_node_put(cpu_node);
	return id;
}

/* Nothing here is trusted: line.c tests each interrupt before it is used. */
static int __init probe(struct platform_device *pdev)
{
	int irq, index, id;

	for (index = 0; (irq = platform_get_irq_optional(pdev, index)) > 0; index++) {
		if (irq_is_percpu_devid(irq))
			return note_private_irq(pdev, irq);

		id = cpu_of_spi(pdev->dev.of_node, index);
		if (id >= 0 && id < nr_cpu_ids && cpu_possible(id))
			per_cpu(named_irq, id) = irq;
	}
	return 0;
}

#define ARM_CORE(name)	{ .compatible = "arm," name "-pmu" }

/* Not a MODULE_DEVICE_TABLE(): to load this module is the administrator's choice. */
static const struct of_device_id pmuv3_nodes[] = {
	{ .compatible = "arm,armv8-pmuv3" },
	ARM_CORE("c1-nano"), ARM_CORE("c1-premium"), ARM_CORE("c1-pro"), ARM_CORE("c1-ultra"),
	ARM_CORE("cortex-a34"), ARM_CORE("cortex-a35"), ARM_CORE("cortex-a53"),
	ARM_CORE("cortex-a55"), ARM_CORE("cortex-a57"), ARM_CORE("cortex-a65"),
	ARM_CORE("cortex-a72"), ARM_CORE("cortex-a73"), ARM_CORE("cortex-a75"),
	ARM_CORE("cortex-a76"), ARM_CORE("cortex-a77"), ARM_CORE("cortex-a78"),
	ARM_CORE("cortex-a320"), ARM_CORE("cortex-a510"), ARM_CORE("cortex-a520"),
	ARM_CORE("cortex-a520ae"), ARM_CORE("cortex-a710"), ARM_CORE("cortex-a715"),
	ARM_CORE("cortex-a720"), ARM_CORE("cortex-a720ae"), ARM_CORE("cortex-a725"),
	ARM_CORE("cortex-x1"), ARM_CORE("cortex-x2"), ARM_CORE("cortex-x3"),
	ARM_CORE("cortex-x4"), ARM_CORE("cortex-x925"),
	ARM_CORE("neoverse-e1"), ARM_CORE("neoverse-n1"), ARM_CORE("neoverse-n2"),
	ARM_CORE("neoverse-n3"), ARM_CORE("neoverse-v1"), ARM_CORE("neoverse-v2"),
	ARM_CORE("neoverse-v3"), ARM_CORE("neoverse-v3ae"), ARM_CORE("rainier"),
	{ .compatible = "apm,potenza-pmu" },
	{ .compatible = "brcm,vulcan-pmu" },
	{ .compatible = "cavium,thunder-pmu" },
	{ .compatible = "nvidia,carmel-pmu" },
	{ .compatible = "nvidia,denver-pmu" },
	{ .compatible = "samsung,mongoose-pmu" },
	{ }
};

bool chainpmu_node_is_pmu(const struct device_node *node)
{
	return of_match_node(pmuv3_nodes, node);
}

static struct platform_driver driver = {
	.driver = {
		.name = CHAINPMU_NAME,
		.of_match_table = pmuv3_nodes,
	},
};

int __init chainpmu_nodes_init(void)
{
	/* This driver binds now or never, and cannot be unbound. */
	int err = platform_driver_probe(&driver, probe);

	registered = !err;
	return err == -ENODEV ? 0 : err;
}

void chainpmu_nodes_exit(void)
{
	if (registered)
		platform_driver_unregister(&driver);
}
