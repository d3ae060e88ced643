// SPDX-License-Identifier: GPL-2.0

#include <linux/irq_work.h>
#include <linux/sched/task_stack.h>
#include <linux/tracepoint.h>
#include <linux/workqueue.h>

#include "../access.h"
#include "../compat.h"
#include "task_switch.h"
#include "vcpu_access.h"

static void settle_after_switch(struct irq_work *work)
{
	chainpmu_access_settle();
}

static DEFINE_PER_CPU(struct irq_work, settle_work);

/* The running task has had an rdpmc event in this turn, though it may have lost it since. */
static DEFINE_PER_CPU(bool, readers_turn);

/* Runs just before the switch. */
static void task_switched(void *unused, bool preempt, struct task_struct *previous,
			  struct task_struct *next, unsigned int previous_state)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);

	if (!cpu->ready)
		return;

	if (chainpmu_holds_rdpmc_event(compat_task_context(next))) {
		__this_cpu_write(readers_turn, true);
		/* It may be in the middle of a read, and not get its counter back. */
		if (!in_syscall(task_pt_regs(next)))
			irq_work_queue(this_cpu_ptr(&settle_work));
	} else if (cpu->user_access || __this_cpu_read(readers_turn) ||
		   chainpmu_holds_rdpmc_event(compat_task_context(previous))) {
		if (chainpmu_vcpu_holds_access())
			chainpmu_vcpu_revoke_after_switch();
		chainpmu_hw_revoke_user_access();
		cpu->user_access = false;
		__this_cpu_write(readers_turn, false);
	}
}

static void attach_if_task_switch(struct tracepoint *tracepoint, void *unused)
{
	if (!strcmp(tracepoint->name, "sched_switch") &&
	    compat_attach_probe(tracepoint, task_switched))
		pr_warn("user access to the counters may outlast its task's turn\n");
}

/* It is never detached: such a kernel has pinned the module by now. */
static void watch_task_switches(struct work_struct *work)
{
	unsigned int id;

	/* Not statically: the module loader relocates no pointer in per-CPU data. */
	for_each_possible_cpu(id)
		per_cpu(settle_work, id) = IRQ_WORK_INIT_HARD(settle_after_switch);

	compat_for_each_tracepoint(attach_if_task_switch);
	chainpmu_access_revoke_where_not_due();
}

void chainpmu_watch_turns_of(struct task_struct *task)
{
	static DECLARE_WORK(watch_work, watch_task_switches);
	static atomic_t watching;

	if (!COMPAT_CORE_PMUS_SHARE_CONTEXT || !chainpmu_any_intree())
		return;

	WRITE_ONCE(per_cpu(readers_turn, task_cpu(task)), true);
	/* Deferred, since attaching takes the hotplug lock, which nests outside a group's mutex. */
	if (!atomic_xchg(&watching, 1))
		schedule_work(&watch_work);
}
