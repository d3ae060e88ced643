/* SPDX-License-Identifier: GPL-2.0 */
/* Each CPU's overflow interrupt: which line it is, whether it arrives, and who handles it. */
#ifndef CHAINPMU_INTERRUPT_H
#define CHAINPMU_INTERRUPT_H

#include "state/cpu.h"

struct device_node;

/*
 * choose.c: Gives each CPU the first of these whose forced overflow arrives: the interrupt that
 * firmware names, the line that a search of the GIC finds, or none.
 */
int chainpmu_interrupts_init(void);

/* Call once chainpmu_line_disable() has run on every CPU. */
void chainpmu_interrupts_exit(void);

/* These two run on @cpu, with hotplug locked out, and may sleep. */

/*
 * Call once, while @cpu has no events of ours. At load, search on every CPU before any
 * takes its line, so that one which CPUs share is never requested.
 */
void chainpmu_interrupt_search(struct chainpmu_cpu *cpu);

/* Call each time that @cpu comes online. The first time, it must have no events of ours. */
void chainpmu_interrupt_online(struct chainpmu_cpu *cpu);

/* As caps/interrupt_source and caps/interrupt_lines. The second returns the length. */
const char *chainpmu_interrupt_source(void);
int chainpmu_print_lines(char *text, size_t size);

/* How samples are taken and why, for the log. */
#define CHAINPMU_DESCRIPTION_SIZE	256
void chainpmu_describe_interrupts(char *text, size_t size);

/* line.c: Requests and handles an interrupt that the in-tree driver does not have. */
int chainpmu_lines_init(void);
void chainpmu_lines_exit(void);

/*
 * Makes @irq the current CPU's if it can be requested, and a forced overflow arrives on it.
 * Otherwise returns -EBUSY or the like, or -ETIMEDOUT. If it is private, it is meant for @cpus.
 */
int chainpmu_line_take(struct chainpmu_cpu *cpu, int irq, const struct cpumask *cpus);

/* Is @irq one that we have requested? */
bool chainpmu_line_is_ours(int irq);

/* For the current CPU's line, if it has one, as the CPU comes and goes. */
void chainpmu_line_enable(void);
void chainpmu_line_disable(void);

/* Leaves CPU @id without its line from now on. Hotplug must be locked out. */
void chainpmu_line_give_up(unsigned int id);

/* trial.c: Forces overflows on the current CPU, which has no events of ours. */
enum chainpmu_trial {
	CHAINPMU_ARRIVES,
	CHAINPMU_DOES_NOT_ARRIVE,
	CHAINPMU_NO_COUNTER_TO_TRY,
};

/* Does some handler take them? If so, @quickest_ns is the least time that this took. */
enum chainpmu_trial chainpmu_try_interrupt(struct chainpmu_cpu *cpu, u64 *quickest_ns);

/* Returns the GIC's ID of the one line that follows them, or 0. */
unsigned int chainpmu_try_lines(struct chainpmu_cpu *cpu);

/* gic.c: Reads a GICv2 or GICv3 that the device tree describes. It never writes to it. */
struct chainpmu_gic {
	void __iomem *distributor;
	void __iomem *region;		/* of redistributors; NULL on GICv2 */
	void __iomem *private_pending;	/* the current CPU's */
	unsigned int words;		/* of 32 lines each */
};

/* The caller must stay on its CPU until it has unmapped the GIC. */
bool chainpmu_gic_map(struct chainpmu_gic *gic);
void chainpmu_gic_unmap(struct chainpmu_gic *gic);

/* A chainpmu_pending_reader for a mapped struct chainpmu_gic. */
u32 chainpmu_gic_read_pending(void *gic, unsigned int word);

/* Does the device tree give this line to a device that is no PMU? */
bool chainpmu_gic_line_is_claimed(unsigned int line);

/* The kernel's number for a line, or 0. Like any of the device tree's, the number stays. */
int chainpmu_gic_irq(unsigned int line);

/* A line's kind, and its number as a device tree has it. */
#define CHAINPMU_FIRST_PPI	16
#define CHAINPMU_FIRST_SPI	32

static inline bool chainpmu_line_is_private(unsigned int line)
{
	return line < CHAINPMU_FIRST_SPI;
}

static inline unsigned int chainpmu_line_number(unsigned int line)
{
	return line - (chainpmu_line_is_private(line) ? CHAINPMU_FIRST_PPI : CHAINPMU_FIRST_SPI);
}

/*
 * node.c: Claims the device tree's PMU nodes that no driver has, and notes whose interrupts they
 * name.
 */
int chainpmu_nodes_init(void);
void chainpmu_nodes_exit(void);

/* The overflow interrupt of a CPU, or 0. */
int chainpmu_node_irq(unsigned int id);

bool chainpmu_node_is_pmu(const struct device_node *node);

#endif /* CHAINPMU_INTERRUPT_H */
