// SPDX-License-Identifier: GPL-2.0

#include <linux/percpu.h>
#include <linux/preempt.h>

#include "access.h"
#include "kernel/private.h"

/* The notifier is on a task's list only within one context switch, with interrupts disabled. */
static DEFINE_PER_CPU(struct preempt_notifier, after_kvm);
static DEFINE_PER_CPU(u32, to_revoke);

static void switched_out(struct preempt_notifier *notifier, struct task_struct *next)
{
	chainpmu_hw_revoke_user_access(__this_cpu_read(to_revoke));
	private_remove_preempt_notifier(notifier);
}

static struct preempt_ops after_kvm_ops = { .sched_out = switched_out };

/* Revoking any later would not do: KVM would save the grant for the next task's virtual CPU. */
void chainpmu_vcpu_revoke_after_switch(u32 granted)
{
	struct preempt_notifier *notifier = this_cpu_ptr(&after_kvm);

	__this_cpu_write(to_revoke, granted);
	preempt_notifier_init(notifier, &after_kvm_ops);
	private_append_preempt_notifier(notifier);
}
