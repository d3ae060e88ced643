// SPDX-License-Identifier: GPL-2.0

#include <linux/smp.h>

#include "access.h"
#include "access_switch.h"
#include "event.h"
#include "intree.h"
#include "quirks/vcpu_access.h"
#include "recall.h"

atomic_t chainpmu_rdpmc_events;

bool __chainpmu_access_is_due(void)
{
	const struct perf_event_context *ctx = compat_task_context(current);

	/* The context is inactive once its task is being switched out. */
	return chainpmu_holds_rdpmc_event(ctx) && ctx->is_active && chainpmu_access_is_allowed();
}

/*
 * It grants access whenever it starts the PMU for a task with an rdpmc event,
 * which can be before we hear of the event, or of the switch going on.
 * Where we share its context, quirks/task_switch.c sees to that.
 */
static bool intree_may_have_granted(const struct chainpmu_cpu *cpu)
{
	return !COMPAT_CORE_PMUS_SHARE_CONTEXT && cpu->ready && cpu->intree &&
	       chainpmu_holds_rdpmc_event(compat_task_context(current)) &&
	       chainpmu_access_is_allowed();
}

static void wipe(struct chainpmu_cpu *cpu, u32 counters)
{
	chainpmu_hw_wipe(counters);
	chainpmu_recall_forget(cpu, counters);
}

/* No counter may show what it has counted for somebody else. */
static void grant(struct chainpmu_cpu *cpu)
{
	/* KVM's value for a guest has these bits already, and so stays in place. */
	u32 granted = chainpmu_hw_grant_user_access();

	cpu->granted |= granted;
	if (!cpu->intree) {
		wipe(cpu, cpu->stale & ~cpu->held);
		cpu->stale &= cpu->held;
	} else if (granted) {
		wipe(cpu, chainpmu_intree_unused(cpu->intree));
	}
}

static void revoke(struct chainpmu_cpu *cpu)
{
	bool will_be_undone = chainpmu_vcpu_holds_access(cpu);

	if (!will_be_undone || !IS_ENABLED(CONFIG_TRACEPOINTS))
		chainpmu_hw_revoke_user_access(chainpmu_access_granted(cpu));

	/* Then quirks/task_switch.c, or else the next update, must do it after KVM. */
	if (will_be_undone)
		cpu->user_access = true;
	else
		cpu->granted = 0;
}

void __chainpmu_access_update(struct chainpmu_cpu *cpu)
{
	bool due = cpu->ready && __chainpmu_access_is_due();

	if (!due && !cpu->user_access && !intree_may_have_granted(cpu))
		return;
	cpu->user_access = due;

	if (chainpmu_intree_grants_access(cpu) && chainpmu_vcpu_has_saved_access()) {
		/* It may have done so already, or undone it when the switch went off and on. */
		if (!due || !chainpmu_hw_has_user_access())
			chainpmu_intree_update_user_access(cpu->intree);
		chainpmu_recall_forget(cpu, U32_MAX);
	} else if (due) {
		grant(cpu);
	} else {
		revoke(cpu);
	}
}

static void update_this_cpu(void *unused)
{
	chainpmu_access_update(this_cpu_ptr(&chainpmu_cpus));
}

static bool has_user_access(int id, void *unused)
{
	return READ_ONCE(per_cpu(chainpmu_cpus, id).user_access);
}

void chainpmu_access_revoke_where_not_due(void)
{
	on_each_cpu_cond(has_user_access, update_this_cpu, NULL, true);
}

void chainpmu_access_settle(void)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);

	if (!cpu->ready)
		return;

	cpu->user_access = true;
	__chainpmu_access_update(cpu);
}

/* A write would take KVM's value from under a running guest: leave that to its turn's end. */
static void revoke_unknown_grant(void *unused)
{
	if (!__chainpmu_access_is_due() &&
	    !chainpmu_vcpu_holds_access(this_cpu_ptr(&chainpmu_cpus)))
		chainpmu_access_settle();
}

/* The perf core makes no call after it has taken a task's last event away. */
void chainpmu_access_event_closed(struct task_struct *task)
{
	atomic_dec(&chainpmu_rdpmc_events);
	/* The in-tree driver may have granted access there without our knowing. */
	if (COMPAT_INTREE_GRANTS_ACCESS && chainpmu_any_intree())
		smp_call_function_single(task_cpu(task), revoke_unknown_grant, NULL, true);
	chainpmu_access_revoke_where_not_due();
}

static void switch_off_this_cpu(void *unused)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);
	unsigned int index;

	for (index = 0; index < PMUV3_MAX_COUNTERS; index++) {
		if (!cpu->events[index])
			continue;
		to_chainpmu_event(cpu->events[index])->page_index = 0;
		perf_event_update_userpage(cpu->events[index]);
	}
	chainpmu_access_update(cpu);
}

void chainpmu_access_switched_off(void)
{
	on_each_cpu(switch_off_this_cpu, NULL, true);
}
