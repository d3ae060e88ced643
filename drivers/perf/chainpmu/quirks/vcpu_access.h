/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Under VHE, KVM on Linux 6.1 saves PMUSERENR while a thread runs a virtual CPU,
 * and puts it back afterwards. That undoes any grant or revocation in between.
 */
#ifndef CHAINPMU_QUIRKS_VCPU_ACCESS_H
#define CHAINPMU_QUIRKS_VCPU_ACCESS_H

#include <linux/sched.h>

#include <asm/virt.h>

#include "../compat.h"

#ifdef CONFIG_PREEMPT_NOTIFIERS

/* Does KVM hold the running task's value? Only it uses these notifiers. */
static inline bool chainpmu_vcpu_holds_access(void)
{
	return COMPAT_CORE_PMUS_SHARE_CONTEXT && !hlist_empty(&current->preempt_notifiers) &&
	       is_kernel_in_hyp_mode();
}

/* If it does, and the task is being switched out: revokes access once KVM has put it back. */
void chainpmu_vcpu_revoke_after_switch(void);

#else

static inline bool chainpmu_vcpu_holds_access(void) { return false; }
static inline void chainpmu_vcpu_revoke_after_switch(void) { }

#endif /* CONFIG_PREEMPT_NOTIFIERS */

#endif /* CHAINPMU_QUIRKS_VCPU_ACCESS_H */
