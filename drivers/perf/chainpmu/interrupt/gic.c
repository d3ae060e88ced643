// SPDX-License-Identifier: GPL-2.0

#include <linux/io.h>
#include <linux/irqchip/arm-gic-v3.h>
#include <linux/irqdomain.h>
#include <linux/of_address.h>
#include <linux/of_irq.h>
#include <linux/sizes.h>

#include "interrupt.h"

/* The cells of an interrupt in the device tree. A GICv3 may have a fourth, for a partition. */
enum { KIND, NUMBER, FLAGS, LEAST_CELLS };
enum { SPI, PPI };

#define GICV3	"arm,gic-v3"

static const struct of_device_id gics[] = {
	{ .compatible = GICV3 },
	{ .compatible = "arm,gic-400" },
	{ .compatible = "arm,cortex-a15-gic" },
	{ .compatible = "arm,cortex-a9-gic" },
	{ .compatible = "arm,cortex-a7-gic" },
	{ .compatible = "qcom,msm-qgic2" },
	{ }
};

static const struct of_device_id timers[] = {
	{ .compatible = "arm,armv8-timer" },
	{ .compatible = "arm,armv7-timer" },
	{ }
};

/*
 * The CPUs' own GIC is the one that has their timer's interrupt, which this puts in @spec.
 * Another may be powered down, and a read of it would hang. The caller puts spec->np.
 */
static bool find_gic(struct of_phandle_args *spec)
{
	struct device_node *timer = of_find_matching_node(NULL, timers);
	bool has_interrupt = timer && !of_irq_parse_one(timer, 0, spec);

	of_node_put(timer);
	if (!has_interrupt)
		return false;
	if (spec->args_count >= LEAST_CELLS && of_match_node(gics, spec->np))
		return true;

	of_node_put(spec->np);
	return false;
}

/* As the upper half of GICR_TYPER has it. */
static u32 affinity_of_this_cpu(void)
{
	u64 mpidr = read_cpuid_mpidr();

	return MPIDR_AFFINITY_LEVEL(mpidr, 3) << 24 | (mpidr & GENMASK(23, 0));
}

/* A redistributor has two frames of 64 KiB, or four with virtual LPIs. The second has the PPIs. */
static void __iomem *find_private_frame(void __iomem *region, u64 size, u64 stride)
{
	u64 offset = 0;

	while (offset + 2 * SZ_64K <= size) {
		u32 features = readl_relaxed(region + offset + GICR_TYPER);

		if (readl_relaxed(region + offset + GICR_TYPER + 4) == affinity_of_this_cpu())
			return region + offset + SZ_64K;
		if (features & GICR_TYPER_LAST)
			break;
		offset += stride ?: (features & GICR_TYPER_VLPIS ? 4 : 2) * SZ_64K;
	}
	return NULL;
}

static bool map_redistributor(struct chainpmu_gic *gic, struct device_node *node)
{
	u32 regions = 1, index;
	struct resource range;
	void __iomem *frame;
	u64 stride = 0;

	of_property_read_u32(node, "#redistributor-regions", &regions);
	of_property_read_u64(node, "redistributor-stride", &stride);

	for (index = 1; index <= regions && !of_address_to_resource(node, index, &range); index++) {
		gic->region = of_iomap(node, index);
		if (!gic->region)
			break;

		frame = find_private_frame(gic->region, resource_size(&range), stride);
		if (frame) {
			gic->private_pending = frame + GICR_ISPENDR0;
			return true;
		}
		iounmap(gic->region);
	}
	return false;
}

static bool map_registers(struct chainpmu_gic *gic, struct device_node *node)
{
	gic->distributor = of_iomap(node, 0);
	if (!gic->distributor)
		return false;

	/* A GICv2 has these two registers at the same offsets, and a first word for each CPU. */
	gic->words = (readl_relaxed(gic->distributor + GICD_TYPER) & 0x1f) + 1;
	gic->private_pending = gic->distributor + GICD_ISPENDR;
	gic->region = NULL;
	if (!of_device_is_compatible(node, GICV3) || map_redistributor(gic, node))
		return true;

	iounmap(gic->distributor);
	return false;
}

bool chainpmu_gic_map(struct chainpmu_gic *gic)
{
	struct of_phandle_args spec;
	bool is_mapped;

	if (!find_gic(&spec))
		return false;

	is_mapped = map_registers(gic, spec.np);
	of_node_put(spec.np);
	return is_mapped;
}

void chainpmu_gic_unmap(struct chainpmu_gic *gic)
{
	if (gic->region)
		iounmap(gic->region);
	iounmap(gic->distributor);
}

u32 chainpmu_gic_read_pending(void *mapped, unsigned int word)
{
	const struct chainpmu_gic *gic = mapped;

	return readl(word ? gic->distributor + GICD_ISPENDR + 4 * word : gic->private_pending);
}

static bool specify(struct of_phandle_args *spec, unsigned int line)
{
	if (!find_gic(spec))
		return false;

	memset(spec->args, 0, sizeof(spec->args));
	spec->args[KIND] = chainpmu_line_is_private(line) ? PPI : SPI;
	spec->args[NUMBER] = chainpmu_line_number(line);
	spec->args[FLAGS] = IRQ_TYPE_LEVEL_HIGH;
	return true;
}

/* A wake-up controller that is stacked on the GIC passes on the GIC's numbers. */
static bool is_same_line(const struct of_phandle_args *spec, const struct of_phandle_args *line)
{
	struct device_node *parent;
	bool is_stacked;

	if (spec->args_count < LEAST_CELLS || spec->args[KIND] != line->args[KIND] ||
	    spec->args[NUMBER] != line->args[NUMBER])
		return false;

	parent = of_irq_find_parent(spec->np);
	is_stacked = parent == line->np;
	of_node_put(parent);
	return spec->np == line->np || is_stacked;
}

static bool is_claimed_by(struct device_node *node, const struct of_phandle_args *line)
{
	struct of_phandle_args spec;
	bool found = false;
	int index;

	if (!of_device_is_available(node) || chainpmu_node_is_pmu(node))
		return false;

	for (index = 0; !of_irq_parse_one(node, index, &spec); index++) {
		found |= is_same_line(&spec, line);
		of_node_put(spec.np);
	}
	return found;
}

bool chainpmu_gic_line_is_claimed(unsigned int line)
{
	struct of_phandle_args spec;
	struct device_node *node;
	bool found = false;

	if (!specify(&spec, line))
		return true;

	for_each_node_with_property(node, "interrupts")
		found |= is_claimed_by(node, &spec);
	for_each_node_with_property(node, "interrupts-extended")
		found |= is_claimed_by(node, &spec);
	of_node_put(spec.np);
	return found;
}

int chainpmu_gic_irq(unsigned int line)
{
	struct of_phandle_args spec;
	struct irq_domain *domain;
	int irq = 0;

	if (!specify(&spec, line))
		return 0;

	/* To map a line again with another trigger would fail. */
	domain = irq_find_host(spec.np);
	if (domain)
		irq = irq_find_mapping(domain, line) ?: irq_create_of_mapping(&spec);
	of_node_put(spec.np);
	return irq;
}
