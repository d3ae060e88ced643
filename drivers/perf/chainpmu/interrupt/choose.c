// SPDX-License-Identifier: GPL-2.0

#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/moduleparam.h>

#include "interrupt.h"
#include "intree/intree.h"

static bool find_interrupt = true;
module_param(find_interrupt, bool, 0444);
MODULE_PARM_DESC(find_interrupt, "Search the GIC for a PMU interrupt that firmware gets wrong");

#define IS_TAKEN	"the line that follows the PMU has another owner"

/* Why a CPU was left without an interrupt when it first came online. */
static const char *why_none;

/* Some SoCs join the lines of all cores into one. */
static bool shares_line(unsigned int id, unsigned int other)
{
	unsigned int line = READ_ONCE(chainpmu_cpu(id)->line);

	return id != other && !chainpmu_line_is_private(line) &&
	       line == READ_ONCE(chainpmu_cpu(other)->line);
}

/* The line that was found for this CPU and no other, or 0. */
static unsigned int own_line(unsigned int id)
{
	unsigned int other;

	for_each_possible_cpu(other) {
		if (shares_line(id, other))
			return 0;
	}
	return READ_ONCE(chainpmu_cpu(id)->line);
}

void chainpmu_interrupt_search(struct chainpmu_cpu *cpu)
{
	unsigned int id = smp_processor_id(), other;

	if (!find_interrupt)
		return;

	WRITE_ONCE(cpu->line, chainpmu_try_lines(cpu));
	for_each_possible_cpu(other) {
		if (shares_line(id, other) &&
		    chainpmu_cpu(other)->interrupt == CHAINPMU_INTERRUPT_FOUND)
			chainpmu_line_give_up(other);
	}
}

static enum chainpmu_trial try_our_node(struct chainpmu_cpu *cpu)
{
	int irq = chainpmu_node_irq(smp_processor_id());
	/* Hotplug callbacks run one at a time. */
	static struct cpumask cpus;
	unsigned int id;

	cpumask_clear(&cpus);
	for_each_possible_cpu(id) {
		if (chainpmu_node_irq(id) == irq)
			cpumask_set_cpu(id, &cpus);
	}
	return irq && !chainpmu_line_take(cpu, irq, &cpus) ? CHAINPMU_ARRIVES :
							     CHAINPMU_DOES_NOT_ARRIVE;
}

static enum chainpmu_trial try_named_interrupt(struct chainpmu_cpu *cpu)
{
	u64 unused;

	if (!cpu->intree)
		return try_our_node(cpu);
	if (!chainpmu_intree_has_irq(cpu->intree))
		return CHAINPMU_DOES_NOT_ARRIVE;
	return chainpmu_try_interrupt(cpu, &unused);
}

/* Returns NULL, or why the CPU is left without. Nothing is written to the GIC until the end. */
static const char *take_found_line(struct chainpmu_cpu *cpu)
{
	int irq, err;

	if (!find_interrupt)
		return "find_interrupt is off";
	if (!cpu->line)
		return "no line of a GIC alone follows the PMU";
	if (!own_line(smp_processor_id()))
		return "several CPUs share the line that follows the PMU";
	if (chainpmu_gic_line_is_claimed(cpu->line))
		return IS_TAKEN;

	irq = chainpmu_gic_irq(cpu->line);
	if (irq && irq_has_action(irq) && !chainpmu_line_is_ours(irq))
		return IS_TAKEN;

	err = irq ? chainpmu_line_take(cpu, irq, cpu_possible_mask) : -ENXIO;
	if (err == -ETIMEDOUT)
		return "no interrupt arrives on the line that follows the PMU";
	return err ? "the line that follows the PMU cannot be requested" : NULL;
}

static enum chainpmu_interrupt choose(struct chainpmu_cpu *cpu)
{
	enum chainpmu_trial named = try_named_interrupt(cpu);
	const char *failure;

	if (named == CHAINPMU_ARRIVES)
		return CHAINPMU_INTERRUPT_NAMED;
	if (named == CHAINPMU_NO_COUNTER_TO_TRY)
		return CHAINPMU_INTERRUPT_UNTESTED;

	failure = take_found_line(cpu);
	if (!failure)
		return CHAINPMU_INTERRUPT_FOUND;
	WRITE_ONCE(why_none, failure);
	return CHAINPMU_INTERRUPT_NONE;
}

void chainpmu_interrupt_online(struct chainpmu_cpu *cpu)
{
	if (cpu->interrupt == CHAINPMU_INTERRUPT_UNSEEN)
		WRITE_ONCE(cpu->interrupt, choose(cpu));
	else
		chainpmu_line_enable();
}

int __init chainpmu_interrupts_init(void)
{
	int err = chainpmu_lines_init();

	if (err)
		return err;

	err = chainpmu_nodes_init();
	if (err)
		chainpmu_lines_exit();
	return err;
}

void chainpmu_interrupts_exit(void)
{
	chainpmu_lines_exit();
	chainpmu_nodes_exit();
}

const char *chainpmu_interrupt_source(void)
{
	if (!chainpmu_every_cpu_has_interrupt())
		return "none";
	return chainpmu_some_cpu_has(CHAINPMU_INTERRUPT_FOUND) ? "found" : "firmware";
}

int chainpmu_print_lines(char *text, size_t size)
{
	unsigned int first, last, line;
	int length = 0;

	*text = '\0';
	for (first = 0; first < nr_cpu_ids; first = last + 1) {
		line = cpu_possible(first) ? own_line(first) : 0;
		for (last = first; last + 1 < nr_cpu_ids && cpu_possible(last + 1); last++) {
			if (own_line(last + 1) != line)
				break;
		}
		if (!line)
			continue;

		length += scnprintf(text + length, size - length, "%s%u", length ? " " : "", first);
		if (last != first)
			length += scnprintf(text + length, size - length, "-%u", last);
		length += scnprintf(text + length, size - length, ":%s%u",
				    chainpmu_line_is_private(line) ? "PPI" : "SPI",
				    chainpmu_line_number(line));
	}
	return length;
}

void chainpmu_describe_interrupts(char *text, size_t size)
{
	int length;

	if (chainpmu_some_cpu_has(CHAINPMU_INTERRUPT_NONE))
		length = scnprintf(text, size, "by timer where no named interrupt arrives: %s",
				   READ_ONCE(why_none) ?: "a line has been given up");
	else if (chainpmu_some_cpu_has(CHAINPMU_INTERRUPT_UNTESTED))
		length = scnprintf(text, size, "by timer where no counter could try the interrupt");
	else
		length = scnprintf(text, size, "on overflow");

	if (chainpmu_some_cpu_has(CHAINPMU_INTERRUPT_FOUND)) {
		length += scnprintf(text + length, size - length, "; found the interrupt: CPU ");
		chainpmu_print_lines(text + length, size - length);
	}
}
