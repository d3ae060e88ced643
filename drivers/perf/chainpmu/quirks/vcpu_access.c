// SPDX-License-Identifier: GPL-2.0

#include <linux/percpu.h>
#include <linux/preempt.h>

#include "../core/hw.h"
#include "vcpu_access.h"

/* On a task's list only within one context switch, which has interrupts disabled. */
static DEFINE_PER_CPU(struct preempt_notifier, after_kvm);
static DEFINE_PER_CPU(u32, to_revoke);

static void switched_out(struct preempt_notifier *notifier, struct task_struct *next)
{
	chainpmu_hw_revoke_user_access(__this_cpu_read(to_revoke));
	/* The scheduler goes on to look for a next entry, so leave no poison there. */
	hlist_del_init(&notifier->link);
}

static struct preempt_ops after_kvm_ops = { .sched_out = switched_out };

/* Any later would not do: if the next task runs a virtual CPU too, KVM would save the grant. */
void chainpmu_vcpu_revoke_after_switch(u32 granted)
{
	struct preempt_notifier *notifier = this_cpu_ptr(&after_kvm);
	struct hlist_node *last = current->preempt_notifiers.first;

	while (last->next)
		last = last->next;

	__this_cpu_write(to_revoke, granted);
	preempt_notifier_init(notifier, &after_kvm_ops);
	hlist_add_behind(&notifier->link, last);
}
