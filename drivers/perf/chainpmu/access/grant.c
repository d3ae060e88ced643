// SPDX-License-Identifier: GPL-2.0

#include <linux/smp.h>

#include "access.h"
#include "intree/intree.h"

atomic_t chainpmu_readable_events;

static bool is_due(void)
{
	const struct perf_event_context *ctx = compat_task_context(current);

	/* The context is inactive once its task is being switched out. */
	return ctx && ctx->is_active && compat_has_reader(ctx) && chainpmu_access_is_allowed();
}

/* From Linux 5.17 the in-tree driver rewrites PMUSERENR whenever it starts the PMU. */
static bool intree_grants_access(const struct chainpmu_cpu *cpu)
{
	return COMPAT_INTREE_GRANTS_ACCESS && cpu->intree;
}

/*
 * That driver can grant a reader access before we hear of its event, or of the sysctl
 * going on. Where we share that driver's context, context_switch.c revokes such a grant.
 */
static bool intree_may_have_granted(const struct chainpmu_cpu *cpu)
{
	return !COMPAT_CORE_PMUS_SHARE_CONTEXT && cpu->ready && cpu->intree &&
	       chainpmu_is_reader(current) && chainpmu_access_is_allowed();
}

static u32 bits_to_revoke(const struct chainpmu_cpu *cpu)
{
	return intree_grants_access(cpu) ? PMUV3_USER_READS : cpu->access.granted;
}

/* A held counter shows only its own event's counts. The others must show nothing. */
static void grant(struct chainpmu_cpu *cpu)
{
	u32 unused = cpu->intree ? chainpmu_intree_unused(cpu->intree) :
				   (cpu->hw->counters | PMUV3_CYCLE_COUNTER) & ~cpu->ledger.held;

	/* An enabled one belongs to a module that is no perf driver. */
	chainpmu_hw_wipe(unused & ~port_read_pmcntenset());
	/* KVM's value for a guest has these bits already, and so is not overwritten. */
	cpu->access.granted |= chainpmu_hw_grant_user_access();
}

static void revoke(struct chainpmu_cpu *cpu)
{
	bool kvm_would_undo = chainpmu_vcpu_holds_access(cpu);

	if (!kvm_would_undo || !IS_ENABLED(CONFIG_TRACEPOINTS))
		chainpmu_hw_revoke_user_access(bits_to_revoke(cpu));

	/* In that case context_switch.c, or else the next update, must revoke after KVM. */
	if (kvm_would_undo)
		cpu->access.may_be_open = true;
	else
		cpu->access.granted = 0;
}

void __chainpmu_access_update(struct chainpmu_cpu *cpu)
{
	bool due = cpu->ready && is_due();

	if (!due && !cpu->access.may_be_open && !intree_may_have_granted(cpu))
		return;
	cpu->access.may_be_open = due;

	if (intree_grants_access(cpu) && chainpmu_vcpu_has_saved_access()) {
		/* That driver may have granted it already. */
		if (!due || !chainpmu_hw_has_user_access())
			chainpmu_intree_start(cpu->intree);
	} else if (due) {
		grant(cpu);
	} else {
		revoke(cpu);
	}
}

void chainpmu_access_recheck(struct chainpmu_cpu *cpu)
{
	if (!cpu->ready)
		return;

	cpu->access.may_be_open = true;
	__chainpmu_access_update(cpu);
}

void chainpmu_access_revoke_for_next_task(struct chainpmu_cpu *cpu)
{
	if (chainpmu_vcpu_holds_access(cpu))
		chainpmu_vcpu_revoke_after_switch(bits_to_revoke(cpu));
	chainpmu_hw_revoke_user_access(bits_to_revoke(cpu));
	cpu->access.granted = 0;
	cpu->access.may_be_open = false;
}

static void update_this_cpu(void *unused)
{
	chainpmu_access_update(chainpmu_this_cpu());
}

static bool may_be_open(int id, void *unused)
{
	return READ_ONCE(chainpmu_cpu(id)->access.may_be_open);
}

void chainpmu_access_revoke_where_not_due(void)
{
	on_each_cpu_cond(may_be_open, update_this_cpu, NULL, true);
}

/* A write would take KVM's value from a running guest. Its next context switch will revoke. */
static void revoke_unknown_grant(void *unused)
{
	if (!is_due() && !chainpmu_vcpu_holds_access(chainpmu_this_cpu()))
		chainpmu_access_recheck(chainpmu_this_cpu());
}

void chainpmu_access_event_closed(struct perf_event *event)
{
	atomic_dec(&chainpmu_readable_events);
	/* The access of a pmccntr event has ended with its del(). */
	if (!chainpmu_request_of(event)->rdpmc)
		return;

	/* The perf core makes no call after it has taken a task's last event away. */
	if (COMPAT_INTREE_GRANTS_ACCESS && chainpmu_any_intree)
		smp_call_function_single(task_cpu(event->hw.target), revoke_unknown_grant, NULL,
					 true);
	chainpmu_access_revoke_where_not_due();
}

static void hide_counters(void *unused)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();
	u32 counters = cpu->ledger.held;
	struct perf_event *event;

	while ((event = chainpmu_next_event(cpu, &counters))) {
		to_chainpmu_event(event)->page_index = 0;
		chainpmu_page_update(event);
	}
	chainpmu_access_update(cpu);
}

void chainpmu_access_sysctl_went_off(void)
{
	on_each_cpu(hide_counters, NULL, true);
}
