// SPDX-License-Identifier: GPL-2.0

#include <linux/sched/task_stack.h>
#include <linux/workqueue.h>

#include "access.h"
#include "kernel/workarounds.h"

#define ISR_EL1_IRQ_PENDING	BIT(7)
#define POLLS_FOR_IPI		1000

static atomic_t following;

static bool shares_context(void)
{
	return COMPAT_CORE_PMUS_SHARE_CONTEXT && chainpmu_any_intree;
}

static bool needs_probes(const struct chainpmu_cpu *cpu)
{
	return cpu->ready && (COMPAT_CORE_PMUS_SHARE_CONTEXT || !cpu->intree);
}

static void recheck_this_cpu(struct irq_work *work)
{
	chainpmu_access_recheck(chainpmu_this_cpu());
}

/* An IPI to this CPU takes time too, and must be pending before the task is back in user mode. */
static void recheck_after_switch(struct chainpmu_cpu *cpu)
{
	unsigned int polls = POLLS_FOR_IPI;

	irq_work_queue(&cpu->access.recheck);
	while (polls-- && !(read_sysreg(isr_el1) & ISR_EL1_IRQ_PENDING))
		isb();
}

/* Runs just before the context switch. */
static COMPAT_SCHED_SWITCH_PROBE(task_switched, previous, next)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();

	if (!needs_probes(cpu))
		return;

	if (chainpmu_is_reader(next)) {
		cpu->access.reader_has_run = true;
		/* The task may be in the middle of a read, and not get its counter back. */
		if (shares_context() && !in_syscall(task_pt_regs(next)))
			recheck_after_switch(cpu);
	} else if (cpu->access.may_be_open || cpu->access.reader_has_run ||
		   chainpmu_is_reader(previous)) {
		chainpmu_access_revoke_for_next_task(cpu);
		cpu->access.reader_has_run = false;
	}
}

/* Runs at the end of KVM_RUN, once KVM has put PMUSERENR back. */
static void left_kvm(void *unused, u32 reason, int error)
{
	struct chainpmu_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = chainpmu_this_cpu();
	if (needs_probes(cpu) && cpu->access.may_be_open)
		chainpmu_access_recheck(cpu);
	local_irq_restore(flags);
}

static struct chainpmu_hook switch_hook = { .name = "sched_switch", .probe = task_switched };
static struct chainpmu_hook kvm_hook = { .name = "kvm_userspace_exit", .probe = left_kvm };

static void attach_probes(struct work_struct *work)
{
	unsigned int id;

	for_each_possible_cpu(id)
		chainpmu_cpu(id)->access.recheck = IRQ_WORK_INIT_HARD(recheck_this_cpu);

	if (IS_ENABLED(CONFIG_TRACEPOINTS) &&
	    (!chainpmu_hook_attach(&switch_hook) ||
	     (IS_ENABLED(CONFIG_KVM) && !chainpmu_hook_attach(&kvm_hook))))
		pr_warn("user access to the counters may outlast its task's time slice\n");
	chainpmu_access_revoke_where_not_due();
}

static DECLARE_WORK(attach_work, attach_probes);

static bool machine_needs_probes(void)
{
	if (shares_context())
		return true;
	return IS_ENABLED(CONFIG_KVM) && chainpmu_owns_some_cpu() &&
	       (is_kernel_in_hyp_mode() || !COMPAT_INTREE_GRANTS_ACCESS);
}

static bool start_following(void)
{
	if (!machine_needs_probes())
		return false;

	/* Deferred, since the caller may hold the mutex of an event's group. */
	if (!atomic_xchg(&following, 1))
		schedule_work(&attach_work);
	return true;
}

void chainpmu_follow_switches_of(struct task_struct *task)
{
	if (start_following())
		WRITE_ONCE(chainpmu_cpu(task_cpu(task))->access.reader_has_run, true);
}

void chainpmu_follow_switches(void)
{
	if (start_following())
		flush_work(&attach_work);
}

void chainpmu_stop_following_switches(void)
{
	unsigned int id;

	if (!atomic_read(&following))
		return;

	cancel_work_sync(&attach_work);
	chainpmu_hook_detach(&switch_hook);
	chainpmu_hook_detach(&kvm_hook);
	tracepoint_synchronize_unregister();
	for_each_possible_cpu(id)
		irq_work_sync(&chainpmu_cpu(id)->access.recheck);
}
