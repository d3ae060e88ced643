// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irqdesc.h>

#include <asm/irq_regs.h>

#include "core/overflow.h"
#include "interrupt.h"
#include "intree/intree.h"
#include "sampling/sampling.h"

/* A stray is an interrupt that finds no overflow, as when its event has just been removed. */
#define MOST_STRAYS		1000
/* A few come even on trial, since a line falls some time after its flag. */
#define MOST_STRAYS_ON_TRIAL	16

#define PAUSE_MODE		HRTIMER_MODE_REL_PINNED_HARD

/* A CPU's interrupt line. Written by that CPU, or with hotplug locked out. */
struct line {
	int irq;
	bool works;
	bool requested;		/* of a private interrupt, by only the first of its CPUs */
	bool enabled;
	bool was_paused;
	unsigned int strays;	/* beyond what real overflows can explain */
	u64 spent_until;	/* by the in-tree driver's handler: see chainpmu_budget_spend() */
	struct hrtimer pause;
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

void chainpmu_line_enable(void)
{
	if (this_cpu_ptr(lines)->works)
		enable_line(this_cpu_ptr(lines));
}

/* The events that are still live count on, and take no samples in their last moments. */
void chainpmu_line_disable(void)
{
	struct line *line = this_cpu_ptr(lines);
	unsigned long flags;

	/* The pause and the handler start each other. Neither can run on another CPU. */
	local_irq_save(flags);
	hrtimer_try_to_cancel(&line->pause);
	disable_line(line);
	local_irq_restore(flags);
}

static void forget_line(unsigned int id)
{
	per_cpu_ptr(lines, id)->works = false;
	chainpmu_cpu(id)->sampler.by_overflow = false;
	WRITE_ONCE(chainpmu_cpu(id)->interrupt, CHAINPMU_INTERRUPT_NONE);
}

static void give_up_here(void *unused)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();

	chainpmu_line_disable();
	forget_line(smp_processor_id());
	if (cpu->intree)
		chainpmu_intree_start_polling(cpu);
	else
		chainpmu_sample_change_to_timer(cpu);
}

void chainpmu_line_give_up(unsigned int id)
{
	if (smp_call_function_single(id, give_up_here, NULL, true))
		forget_line(id);
}

/* The kernel would never silence a stuck private interrupt. No board has one to test this on. */
static noinline irqreturn_t note_stray(struct line *line)
{
	if (++line->strays >= MOST_STRAYS) {
		give_up_here(NULL);
		pr_warn("CPU%u samples by timer: something else raises its PMU interrupt\n",
			smp_processor_id());
	}
	return IRQ_NONE;
}

static enum hrtimer_restart end_pause(struct hrtimer *timer)
{
	enable_line(container_of(timer, struct line, pause));
	return HRTIMER_NORESTART;
}

/* The overflow may be long past. An event that excludes the kernel must see nothing of it. */
static noinline bool hand_over_late(struct chainpmu_cpu *cpu, struct line *line)
{
	struct pt_regs *regs = set_irq_regs(chainpmu_last_user_regs(get_irq_regs()));
	bool is_handled = chainpmu_intree_handle_overflows(cpu->intree);

	set_irq_regs(regs);
	line->was_paused = false;
	return is_handled;
}

/*
 * On its own line the in-tree driver tells perf_sample_event_took() how long it ran, which bounds
 * its share of the CPU. That is not exported, so we bound it by pausing the line.
 */
static bool hand_to_intree(struct chainpmu_cpu *cpu, struct line *line)
{
	u64 start = sched_clock(), paused_until, end;
	bool is_handled = unlikely(line->was_paused) ? hand_over_late(cpu, line) :
			  chainpmu_intree_handle_overflows(cpu->intree);

	end = sched_clock();
	paused_until = chainpmu_budget_spend(&line->spent_until, start, end - start);
	if (unlikely(paused_until)) {
		line->was_paused = true;
		disable_line(line);
		hrtimer_start(&line->pause, ns_to_ktime(paused_until - end), PAUSE_MODE);
	}
	return is_handled;
}

/* A wrong number may belong to a device that never stops asking. */
static noinline irqreturn_t handle_on_trial(struct line *line)
{
	struct arm_pmu *intree = chainpmu_this_cpu()->intree;

	if (line != this_cpu_ptr(lines))
		disable_line(line);
	else if (intree ? chainpmu_intree_handle_overflows(intree) : chainpmu_overflow_take())
		return IRQ_HANDLED;
	else if (++line->strays > MOST_STRAYS_ON_TRIAL)
		disable_line(line);
	return IRQ_HANDLED;
}

static irqreturn_t handle_irq(int irq, void *cookie)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();
	struct line *line = cookie;

	if (unlikely(!line->works))
		return handle_on_trial(line);
	if (unlikely(line != this_cpu_ptr(lines)))
		return IRQ_NONE;

	if (!(cpu->intree ? hand_to_intree(cpu, line) : chainpmu_sample_overflows(cpu)))
		return note_stray(line);
	line->strays -= min(line->strays, 2U);
	return IRQ_HANDLED;
}

static struct line *requester_of(int irq)
{
	unsigned int id;

	for_each_possible_cpu(id) {
		if (per_cpu_ptr(lines, id)->requested && per_cpu_ptr(lines, id)->irq == irq)
			return per_cpu_ptr(lines, id);
	}
	return NULL;
}

bool chainpmu_line_is_ours(int irq)
{
	return requester_of(irq);
}

static int request_line(struct line *line, const struct cpumask *cpus)
{
	const struct line *requester = requester_of(line->irq);
	bool is_private = irq_is_percpu_devid(line->irq);
	unsigned int id = smp_processor_id();
	int err;

	if (requester)
		return is_private && cpumask_test_cpu(id, &requester->cpus) ? 0 : -EBUSY;

	cpumask_copy(&line->cpus, cpus);
	if (is_private)
		err = compat_request_private_irq(line->irq, handle_irq, CHAINPMU_NAME, &line->cpus,
						 lines);
	else
		err = compat_request_disabled_irq(line->irq, handle_irq, IRQF_PERCPU |
						  IRQF_NOBALANCING | IRQF_NO_THREAD,
						  CHAINPMU_NAME, line);
	if (err)
		return err;
	line->requested = true;

	/* If this fails, the trial shows whether it mattered. */
	if (!is_private)
		compat_irq_set_affinity(line->irq, cpumask_of(id));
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

int chainpmu_line_take(struct chainpmu_cpu *cpu, int irq, const struct cpumask *cpus)
{
	struct line *line = this_cpu_ptr(lines);
	bool arrives;
	int err;

	line->irq = irq;
	line->strays = 0;
	err = request_line(line, cpus);
	if (err)
		return err;

	enable_line(line);
	arrives = chainpmu_try_interrupt(cpu, &cpu->sampler.entry_ns) == CHAINPMU_ARRIVES;

	local_irq_disable();
	line->works = arrives && line->enabled;
	cpu->sampler.by_overflow = line->works && !cpu->intree;
	local_irq_enable();
	if (line->works)
		return 0;

	/* The line's true owner may want it. */
	disable_line(line);
	free_line(line);
	return -ETIMEDOUT;
}

int __init chainpmu_lines_init(void)
{
	unsigned int id;

	lines = alloc_percpu(struct line);
	if (!lines)
		return -ENOMEM;

	for_each_possible_cpu(id)
		compat_hrtimer_setup(&per_cpu_ptr(lines, id)->pause, end_pause, PAUSE_MODE);
	return 0;
}

void chainpmu_lines_exit(void)
{
	unsigned int id;

	for_each_possible_cpu(id)
		free_line(per_cpu_ptr(lines, id));
	free_percpu(lines);
}
