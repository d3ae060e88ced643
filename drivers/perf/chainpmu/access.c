// SPDX-License-Identifier: GPL-2.0

#include <linux/irq_work.h>
#include <linux/namei.h>
#include <linux/sched/task_stack.h>
#include <linux/smp.h>
#include <linux/sysctl.h>
#include <linux/tracepoint.h>
#include <linux/workqueue.h>

#include "access.h"
#include "compat.h"
#include "event.h"
#include "intree.h"
#include "vcpu.h"

atomic_t chainpmu_rdpmc_events;

/* The switch, where the in-tree driver does not provide it. */
static int own_switch;
static struct ctl_table_header *own_sysctl;

bool chainpmu_access_is_allowed(void)
{
	struct arm_pmu *intree = chainpmu_any_intree();

	return intree ? chainpmu_intree_allows_user_access(intree) : READ_ONCE(own_switch);
}

/* The in-tree driver goes by the same count, so that neither undoes what the other grants. */
static bool holds_rdpmc_event(const struct perf_event_context *ctx)
{
	return ctx && compat_rdpmc_events(ctx);
}

bool __chainpmu_access_is_due(void)
{
	const struct perf_event_context *ctx = compat_task_context(current);

	/* The context is inactive once its task is being switched out. */
	return holds_rdpmc_event(ctx) && ctx->is_active && chainpmu_access_is_allowed();
}

/*
 * It grants access whenever it starts the PMU for a task with an rdpmc event,
 * which can be before we hear of the event, or of the switch going on.
 * Where we share its context, task_switched() sees to that.
 */
static bool intree_may_have_granted(const struct chainpmu_cpu *cpu)
{
	return !COMPAT_CORE_PMUS_SHARE_CONTEXT && cpu->ready && cpu->intree &&
	       holds_rdpmc_event(compat_task_context(current)) && chainpmu_access_is_allowed();
}

void __chainpmu_access_update(struct chainpmu_cpu *cpu)
{
	bool due = cpu->ready && __chainpmu_access_is_due();

	if (!due && !cpu->user_access && !intree_may_have_granted(cpu))
		return;
	cpu->user_access = due;

	if (cpu->intree) {
		/* It may have done so already, or undone it when the switch went off and on. */
		if (!due || !chainpmu_hw_has_user_access())
			chainpmu_intree_update_user_access(cpu->intree);
	} else if (due) {
		chainpmu_hw_grant_user_access(cpu->stale & ~cpu->held);
		cpu->stale &= cpu->held;
	} else {
		chainpmu_hw_revoke_user_access();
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

static void revoke_where_no_longer_due(void)
{
	on_each_cpu_cond(has_user_access, update_this_cpu, NULL, true);
}

/* An update that assumes the worst of the register. */
static void settle_this_cpu(void)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);

	if (!cpu->ready)
		return;

	cpu->user_access = true;
	__chainpmu_access_update(cpu);
}

static void settle_after_switch(struct irq_work *work)
{
	settle_this_cpu();
}

static DEFINE_PER_CPU(struct irq_work, settle_work);

/* The running task has had an rdpmc event in this turn, though it may have lost it since. */
static DEFINE_PER_CPU(bool, readers_turn);

/*
 * In the in-tree driver's context, no callback tells us of a task switch unless
 * one of the task's events is on a counter. The tracepoint does, just before it.
 */
static void task_switched(void *unused, bool preempt, struct task_struct *previous,
			  struct task_struct *next, unsigned int previous_state)
{
	struct chainpmu_cpu *cpu = this_cpu_ptr(&chainpmu_cpus);

	if (!cpu->ready)
		return;

	if (holds_rdpmc_event(compat_task_context(next))) {
		__this_cpu_write(readers_turn, true);
		/* It may be in the middle of a read, and not get its counter back. */
		if (!in_syscall(task_pt_regs(next)))
			irq_work_queue(this_cpu_ptr(&settle_work));
	} else if (cpu->user_access || __this_cpu_read(readers_turn) ||
		   holds_rdpmc_event(compat_task_context(previous))) {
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
	revoke_where_no_longer_due();
}

void chainpmu_access_event_opened(struct task_struct *task)
{
	static DECLARE_WORK(watch_work, watch_task_switches);
	static atomic_t watching;

	atomic_inc(&chainpmu_rdpmc_events);
	if (!COMPAT_CORE_PMUS_SHARE_CONTEXT || !chainpmu_any_intree())
		return;

	WRITE_ONCE(per_cpu(readers_turn, task_cpu(task)), true);
	/* Deferred, since attaching takes the hotplug lock, which nests outside a group's mutex. */
	if (!atomic_xchg(&watching, 1))
		schedule_work(&watch_work);
}

/* A write would take KVM's value from under a running guest: leave that to task_switched(). */
static void revoke_unknown_grant(void *unused)
{
	if (!__chainpmu_access_is_due() && !chainpmu_vcpu_holds_access())
		settle_this_cpu();
}

/* The perf core makes no call after it has taken a task's last event away. */
void chainpmu_access_event_closed(struct task_struct *task)
{
	atomic_dec(&chainpmu_rdpmc_events);
	/* The in-tree driver may have granted access there without our knowing. */
	if (chainpmu_any_intree())
		smp_call_function_single(task_cpu(task), revoke_unknown_grant, NULL, true);
	revoke_where_no_longer_due();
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

static int own_switch_handler(COMPAT_SYSCTL_CONST struct ctl_table *table, int write,
			      void *buffer, size_t *length, loff_t *position)
{
	int err = proc_dointvec_minmax(table, write, buffer, length, position);

	if (!err && write && !READ_ONCE(own_switch))
		on_each_cpu(switch_off_this_cpu, NULL, true);
	return err;
}

static struct ctl_table own_table[] = {
	{
		.procname	= "perf_user_access",
		.data		= &own_switch,
		.maxlen		= sizeof(own_switch),
		.mode		= 0644,
		.proc_handler	= own_switch_handler,
		.extra1		= SYSCTL_ZERO,
		.extra2		= SYSCTL_ONE,
	},
	{ }
};

static int look_up(const char *name)
{
	struct path path;
	int err = kern_path(name, 0, &path);

	if (!err)
		path_put(&path);
	return err;
}

/*
 * The in-tree driver leaves its switch behind if it fails late in its probe. Just
 * trying the name will not do: the kernel then drops all that is in that folder.
 */
static bool switch_name_is_free(void)
{
	return !look_up("/proc/sys/kernel") &&
	       look_up("/proc/sys/kernel/perf_user_access") == -ENOENT;
}

void chainpmu_access_init(void)
{
	if (!COMPAT_HAS_DIRECT_READS || chainpmu_any_intree())
		return;

	if (switch_name_is_free())
		own_sysctl = compat_register_one_sysctl("kernel", own_table);
	if (!own_sysctl)
		pr_warn("no direct reads: cannot provide kernel.perf_user_access\n");
}

bool chainpmu_access_is_possible(void)
{
	return COMPAT_HAS_DIRECT_READS && (chainpmu_any_intree() || own_sysctl);
}

void chainpmu_access_exit(void)
{
	unregister_sysctl_table(own_sysctl);
}
