/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the counters from user space. */
#ifndef CHAINPMU_ACCESS_H
#define CHAINPMU_ACCESS_H

#include <asm/virt.h>

#include "core/view.h"
#include "state/cpu.h"

/* sysctl.c: kernel.perf_user_access is the in-tree driver's, or ours if that has none. */

/* @changed is called, and may sleep, after each write to a sysctl of ours. */
void chainpmu_sysctl_init(void (*changed)(bool on));
void chainpmu_sysctl_exit(void);

/* Does the sysctl exist? */
bool chainpmu_access_is_possible(void);

/* Is the sysctl on? */
bool chainpmu_access_is_allowed(void);

/*
 * grant.c: Opens the counters to user space while kernel.perf_user_access is on and the running
 * task is a reader: it holds an rdpmc event. The event need not be on a counter, since it can be
 * rotated out between the task's learning its counter and reading it. A pmccntr event makes a
 * reader only while it is on the cycle counter.
 */

/* How many rdpmc and pmccntr events are open. */
extern atomic_t chainpmu_readable_events;

/* The in-tree driver goes by the same test, so that neither undoes what the other grants. */
static inline bool chainpmu_is_reader(const struct task_struct *task)
{
	const struct perf_event_context *ctx = compat_task_context(task);

	return ctx && compat_has_reader(ctx);
}

/* These need a context that can sleep. */
void chainpmu_access_event_closed(struct perf_event *event);
void chainpmu_access_revoke_where_not_due(void);
void chainpmu_access_sysctl_went_off(void);

/* The rest run on the CPU in question, with interrupts disabled. */
void __chainpmu_access_update(struct chainpmu_cpu *cpu);

/* Grants or revokes access, as is due. */
static inline void chainpmu_access_update(struct chainpmu_cpu *cpu)
{
	if (atomic_read(&chainpmu_readable_events) || cpu->access.may_be_open)
		__chainpmu_access_update(cpu);
}

/* The same where others may have granted access without our knowing. */
void chainpmu_access_recheck(struct chainpmu_cpu *cpu);

/* Revokes access just before a context switch, whoever has granted it. */
void chainpmu_access_revoke_for_next_task(struct chainpmu_cpu *cpu);

/*
 * Before Linux 5.17 an update walks the task's events. Beside the in-tree driver pmu_enable()
 * can come after each of them, so there it updates only if an event has started or stopped.
 */
static inline void chainpmu_access_update_after_scheduling(struct chainpmu_cpu *cpu)
{
	if (!COMPAT_INTREE_GRANTS_ACCESS && chainpmu_any_intree) {
		if (cpu->access.last_held == cpu->ledger.held &&
		    cpu->ledger.enabled == cpu->ledger.held)
			return;
		cpu->access.last_held = cpu->ledger.held;
	}
	chainpmu_access_update(cpu);
}

/* With this in hw.flags, arm64 puts 64 in the page's pmc_width, and otherwise 32. */
#define CHAINPMU_PMC_WIDTH_64	BIT(0)

/*
 * Lets the page show an rdpmc event's counter, for the next 2^31 events at least. The page's
 * offset is count - hw.prev_count, so this returns what hw.prev_count must be for that view:
 * @position, give or take whole wraps.
 */
static __always_inline u64 chainpmu_page_choose_view(struct perf_event *event, u64 position)
{
	struct chainpmu_event *ours = to_chainpmu_event(event);
	struct chainpmu_view view;

	view = chainpmu_view_of(&ours->entry.slot, position, ours->entry.request.knows_pairs);
	event->hw.flags &= ~CHAINPMU_PMC_WIDTH_64;
	event->hw.flags |= view.is_signed ? 0 : CHAINPMU_PMC_WIDTH_64;
	ours->page_index = view.index;
	return view.position;
}

/*
 * vcpu.c: Under VHE, KVM saves PMUSERENR while a thread runs a virtual CPU, and puts it back
 * afterwards. That undoes any grant or revocation in between. KVM does so beside the in-tree
 * driver from Linux 6.1, and also without that driver from about 6.15. Only that driver can
 * reach the saved value, and in 6.1 it does not.
 */

#ifdef CONFIG_PREEMPT_NOTIFIERS

/* May KVM have saved the running task's value? Nothing else uses these notifiers. */
static inline bool chainpmu_vcpu_has_saved_access(void)
{
	return !hlist_empty(&current->preempt_notifiers) && is_kernel_in_hyp_mode();
}

/* If so, is the saved value out of the in-tree driver's reach too? */
static inline bool chainpmu_vcpu_holds_access(const struct chainpmu_cpu *cpu)
{
	return chainpmu_vcpu_has_saved_access() && (COMPAT_CORE_PMUS_SHARE_CONTEXT || !cpu->intree);
}

/* While such a task is being switched out: revokes access once KVM has put the value back. */
void chainpmu_vcpu_revoke_after_switch(u32 granted);

#else

static inline bool chainpmu_vcpu_has_saved_access(void) { return false; }
static inline bool chainpmu_vcpu_holds_access(const struct chainpmu_cpu *cpu) { return false; }
static inline void chainpmu_vcpu_revoke_after_switch(u32 granted) { }

#endif /* CONFIG_PREEMPT_NOTIFIERS */

/*
 * context_switch.c: User access has to begin and end with a reader's time slice, and perf's
 * callbacks do not always allow that. We then follow the sched_switch and kvm_userspace_exit
 * tracepoints:
 *
 * - Before Linux 6.2 we share the in-tree driver's context, where no callback tells us of
 *   a context switch unless one of the task's events is on a counter.
 * - KVM puts back an old PMUSERENR after our last callback: see vcpu.c above.
 * - Before Linux 5.17, KVM clears that register after a guest has run.
 */

/* Call for each rdpmc or pmccntr event of @task. The probes are attached a little later. */
void chainpmu_follow_switches_of(struct task_struct *task);

/* These two wait, and so cannot be called with a perf lock held. */
void chainpmu_follow_switches(void);
void chainpmu_stop_following_switches(void);

#endif /* CHAINPMU_ACCESS_H */
