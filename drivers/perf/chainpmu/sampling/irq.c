// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irqdesc.h>
#include <linux/ktime.h>

#include "core/overflow.h"
#include "kernel/workarounds.h"
#include "sampling.h"

#define TRIALS			3
#define TRIAL_TIMEOUT_US	2000

/* A stray is an interrupt that finds no overflow, as when its event has just been removed. */
#define MOST_STRAYS		1000
/* A few come even on trial, since a line falls some time after its flag. */
#define MOST_STRAYS_ON_TRIAL	16

enum line_state {
	LINE_UNTESTED,
	LINE_ON_TRIAL,
	LINE_WORKS,
	LINE_FAILED,
	LINE_REFUSED,
};

/* A CPU's interrupt line. Written by that CPU, or with hotplug locked out. */
struct line {
	int irq;
	enum line_state state;
	bool requested;		/* of a private interrupt, by only the first of its CPUs */
	bool enabled;
	unsigned int arrivals;	/* while on trial */
	unsigned int strays;	/* beyond what real overflows can explain */
	struct cpumask cpus;	/* for which a private interrupt was requested */
};

static struct line __percpu *lines;

static void enable_line(struct line *line)
{
	/* Set first, because the handler may run at once and disable the line. */
	line->enabled = true;
	if (irq_is_percpu_devid(line->irq))
		enable_percpu_irq(line->irq, IRQ_TYPE_NONE);
	else
		enable_irq(line->irq);
}

static void disable_line(struct line *line)
{
	if (!xchg(&line->enabled, false))
		return;

	if (irq_is_percpu_devid(line->irq))
		disable_percpu_irq(line->irq);
	else
		disable_irq_nosync(line->irq);
}

/* The kernel would never silence a stuck private interrupt. No board has one to test this on. */
static void note_stray(struct line *line)
{
	if (++line->strays < MOST_STRAYS)
		return;

	disable_line(line);
	WRITE_ONCE(line->state, LINE_FAILED);
	chainpmu_sample_change_to_timer(chainpmu_this_cpu());
	pr_warn("CPU%u samples by timer: something else raises its PMU interrupt\n",
		smp_processor_id());
}

static irqreturn_t handle_irq(int irq, void *cookie)
{
	struct line *line = cookie;
	bool is_here = line == this_cpu_ptr(lines);

	/* A wrong number may belong to a device that never stops asking. */
	if (unlikely(line->state != LINE_WORKS)) {
		if (is_here && chainpmu_overflow_take())
			WRITE_ONCE(line->arrivals, line->arrivals + 1);
		else if (!is_here || ++line->strays > MOST_STRAYS_ON_TRIAL)
			disable_line(line);
		return IRQ_HANDLED;
	}

	if (!is_here)
		return IRQ_NONE;

	if (!chainpmu_sample_overflows(chainpmu_this_cpu())) {
		note_stray(line);
		return IRQ_NONE;
	}
	line->strays -= min(line->strays, 2U);
	return IRQ_HANDLED;
}

static bool is_requested(int irq)
{
	unsigned int id;

	for_each_possible_cpu(id) {
		if (per_cpu_ptr(lines, id)->requested && per_cpu_ptr(lines, id)->irq == irq)
			return true;
	}
	return false;
}

static int request_private_line(struct line *line)
{
	unsigned int id;

	for_each_possible_cpu(id) {
		if (chainpmu_node_irq(id) == line->irq)
			cpumask_set_cpu(id, &line->cpus);
	}
	return compat_request_private_irq(line->irq, handle_irq, CHAINPMU_NAME, &line->cpus, lines);
}

static int request_line(struct line *line)
{
	int err;

	if (is_requested(line->irq))
		return irq_is_percpu_devid(line->irq) ? 0 : -EBUSY;

	if (irq_is_percpu_devid(line->irq))
		err = request_private_line(line);
	else
		err = compat_request_disabled_irq(line->irq, handle_irq, IRQF_PERCPU |
						  IRQF_NOBALANCING | IRQF_NO_THREAD,
						  CHAINPMU_NAME, line);
	if (err)
		return err;
	line->requested = true;

	/* If this fails, the trial shows whether it mattered. */
	if (!irq_is_percpu_devid(line->irq))
		compat_irq_set_affinity(line->irq, cpumask_of(smp_processor_id()));
	return 0;
}

static void free_line(struct line *line)
{
	if (!line->requested)
		return;

	if (irq_is_percpu_devid(line->irq)) {
		free_percpu_irq(line->irq, lines);
	} else {
		free_irq(line->irq, line);
		/* These flags outlast the request, and would tie the next owner to this CPU. */
		irq_clear_status_flags(line->irq, IRQ_PER_CPU | IRQ_NO_BALANCING);
	}
	line->requested = false;
}

/* Forces overflows. Returns how long the quickest took to be handled, or -1 unless all were. */
static s64 try_line(struct line *line)
{
	unsigned int trial, waited;
	s64 quickest = S64_MAX;
	u64 filter = chainpmu_overflow_test_begin();
	ktime_t start;

	for (trial = 0; trial < TRIALS && READ_ONCE(line->arrivals) == trial; trial++) {
		start = ktime_get();
		chainpmu_overflow_force(PMUV3_CYCLE_COUNTER);
		for (waited = 0; waited < TRIAL_TIMEOUT_US; waited++) {
			if (READ_ONCE(line->arrivals) != trial)
				break;
			chainpmu_spin_a_microsecond();
		}
		quickest = min(quickest, ktime_to_ns(ktime_sub(ktime_get(), start)));
	}
	chainpmu_overflow_test_end(filter);

	return READ_ONCE(line->arrivals) == TRIALS && READ_ONCE(line->enabled) ? quickest : -1;
}

static void prove_line(struct chainpmu_cpu *cpu, struct line *line)
{
	s64 entry_ns;
	int err;

	line->state = LINE_ON_TRIAL;
	err = request_line(line);
	if (err) {
		WRITE_ONCE(line->state, LINE_REFUSED);
		pr_info("CPU%u samples by timer: cannot request interrupt %d: %pe\n",
			smp_processor_id(), line->irq, ERR_PTR(err));
		return;
	}

	/* If the CPU went idle in between, it could lose the PMU's state. */
	preempt_disable();
	chainpmu_hw_reset(cpu->hw);
	enable_line(line);
	entry_ns = try_line(line);
	preempt_enable();

	if (entry_ns < 0) {
		disable_line(line);
		WRITE_ONCE(line->state, LINE_FAILED);
		/* The line's true owner may want it. */
		free_line(line);
		return;
	}

	cpu->sampler.entry_ns = entry_ns;
	cpu->sampler.by_overflow = true;
	WRITE_ONCE(line->state, LINE_WORKS);
}

bool chainpmu_irq_online(struct chainpmu_cpu *cpu)
{
	struct line *line = this_cpu_ptr(lines);

	if (line->state == LINE_WORKS)
		enable_line(line);
	if (line->state != LINE_UNTESTED || cpu->intree)
		return true;

	line->irq = chainpmu_node_irq(smp_processor_id());
	if (line->irq)
		prove_line(cpu, line);
	return line->state != LINE_FAILED;
}

/* The events that are still live count on, and take no samples in their last moments. */
void chainpmu_irq_offline(void)
{
	disable_line(this_cpu_ptr(lines));
}

int __init chainpmu_irqs_init(void)
{
	int err;

	lines = alloc_percpu(struct line);
	err = lines ? chainpmu_nodes_init() : -ENOMEM;
	if (err)
		free_percpu(lines);
	return err;
}

void chainpmu_irqs_exit(void)
{
	unsigned int id;

	for_each_possible_cpu(id)
		free_line(per_cpu_ptr(lines, id));
	chainpmu_nodes_exit();
	free_percpu(lines);
}

static bool any_line_is(enum line_state state)
{
	unsigned int id;

	for_each_possible_cpu(id) {
		if (chainpmu_cpu_kind(id) && READ_ONCE(per_cpu_ptr(lines, id)->state) == state)
			return true;
	}
	return false;
}

bool chainpmu_irqs_work(void)
{
	return !any_line_is(LINE_UNTESTED) && !any_line_is(LINE_FAILED) &&
	       !any_line_is(LINE_REFUSED);
}

const char *chainpmu_irqs_summary(void)
{
	if (any_line_is(LINE_FAILED))
		return "by timer where the device tree's PMU interrupt does not arrive";
	if (any_line_is(LINE_REFUSED))
		return "by timer where the device tree's PMU interrupt cannot be requested";
	if (chainpmu_irqs_work())
		return "on overflow";
	if (chainpmu_any_intree)
		return "by timer, since the interrupt is the in-tree driver's";
	return "by timer where the device tree names no PMU interrupt";
}
