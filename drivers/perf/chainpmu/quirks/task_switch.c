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

/* Each is NULL unless we are attached to it. */
static struct tracepoint *switch_point, *kvm_point;

static bool shares_context(void)
{
	return COMPAT_CORE_PMUS_SHARE_CONTEXT && chainpmu_any_intree();
}

static bool needs_watching(const struct chainpmu_cpu *cpu)
{
	return cpu->ready && (COMPAT_CORE_PMUS_SHARE_CONTEXT || !cpu->intree);
}

/* Runs just before the switch. */
static COMPAT_SCHED_SWITCH_PROBE(task_switched, previous, next)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);

	if (!needs_watching(cpu))
		return;

	if (chainpmu_holds_rdpmc_event(compat_task_context(next))) {
		__this_cpu_write(readers_turn, true);
		/* It may be in the middle of a read, and not get its counter back. */
		if (shares_context() && !in_syscall(task_pt_regs(next)))
			irq_work_queue(this_cpu_ptr(&settle_work));
	} else if (cpu->user_access || __this_cpu_read(readers_turn) ||
		   chainpmu_holds_rdpmc_event(compat_task_context(previous))) {
		u32 granted = chainpmu_access_granted(cpu);

		if (chainpmu_vcpu_holds_access(cpu))
			chainpmu_vcpu_revoke_after_switch(granted);
		chainpmu_hw_revoke_user_access(granted);
		cpu->granted = 0;
		cpu->user_access = false;
		__this_cpu_write(readers_turn, false);
	}
}

/* Runs at the end of KVM_RUN, once KVM has let go of the register. */
static void left_kvm(void *unused, u32 reason, int error)
{
	struct chainpmu_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = this_cpu_ptr(&chainpmu_cpus);
	if (needs_watching(cpu) && cpu->user_access)
		chainpmu_access_settle();
	local_irq_restore(flags);
}

static struct tracepoint *attach(struct tracepoint *point, void *probe)
{
	if (!compat_attach_probe(point, probe))
		return point;

	pr_warn("user access to the counters may outlast its task's turn\n");
	return NULL;
}

static void attach_if_wanted(struct tracepoint *point, void *unused)
{
	if (!strcmp(point->name, "sched_switch"))
		switch_point = attach(point, task_switched);
	if (!strcmp(point->name, "kvm_userspace_exit"))
		kvm_point = attach(point, left_kvm);
}

static void watch_task_switches(struct work_struct *work)
{
	unsigned int id;

	/* Not statically: the module loader relocates no pointer in per-CPU data. */
	for_each_possible_cpu(id)
		per_cpu(settle_work, id) = IRQ_WORK_INIT_HARD(settle_after_switch);

	compat_for_each_tracepoint(attach_if_wanted);
	chainpmu_access_revoke_where_not_due();
}

static DECLARE_WORK(watch_work, watch_task_switches);

static bool machine_needs_watching(void)
{
	if (shares_context())
		return true;
	return IS_ENABLED(CONFIG_KVM) && chainpmu_owns_some_cpu() &&
	       (is_kernel_in_hyp_mode() || !COMPAT_INTREE_GRANTS_ACCESS);
}

static bool start_watching(void)
{
	static atomic_t watching;

	if (!machine_needs_watching())
		return false;

	/* Deferred, since attaching takes the hotplug lock, which nests outside a group's mutex. */
	if (!atomic_xchg(&watching, 1))
		schedule_work(&watch_work);
	return true;
}

void chainpmu_watch_turns_of(struct task_struct *task)
{
	if (start_watching())
		WRITE_ONCE(per_cpu(readers_turn, task_cpu(task)), true);
}

void chainpmu_watch_turns(void)
{
	if (start_watching())
		flush_work(&watch_work);
}

void chainpmu_stop_watching_turns(void)
{
	unsigned int id;

	cancel_work_sync(&watch_work);
	if (!switch_point && !kvm_point)
		return;

	if (switch_point)
		compat_detach_probe(switch_point, task_switched);
	if (kvm_point)
		compat_detach_probe(kvm_point, left_kvm);
	tracepoint_synchronize_unregister();
	for_each_possible_cpu(id)
		irq_work_sync(per_cpu_ptr(&settle_work, id));
}
