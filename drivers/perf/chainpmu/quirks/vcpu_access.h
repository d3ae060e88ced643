/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Under VHE, KVM saves PMUSERENR while a thread runs a virtual CPU, and puts it back
 * afterwards. That undoes any grant or revocation in between. It does so beside the in-tree
 * driver from Linux 6.1, and also without that from about 6.15. Only that driver can reach
 * the saved value, and in 6.1 it does not.
 */
#ifndef CHAINPMU_QUIRKS_VCPU_ACCESS_H
#define CHAINPMU_QUIRKS_VCPU_ACCESS_H

#include <linux/sched.h>

#include <asm/virt.h>

#include "../compat.h"
#include "../cpu.h"

#ifdef CONFIG_PREEMPT_NOTIFIERS

/* May KVM hold the running task's value? Only it uses these notifiers. */
static inline bool chainpmu_vcpu_has_saved_access(void)
{
	return !hlist_empty(&current->preempt_notifiers) && is_kernel_in_hyp_mode();
}

/* And is that out of reach? */
static inline bool chainpmu_vcpu_holds_access(const struct chainpmu_cpu *cpu)
{
	return chainpmu_vcpu_has_saved_access() && (COMPAT_CORE_PMUS_SHARE_CONTEXT || !cpu->intree);
}

/* If it does, and the task is being switched out: revokes access once KVM has put it back. */
void chainpmu_vcpu_revoke_after_switch(u32 granted);

#else

static inline bool chainpmu_vcpu_has_saved_access(void) { return false; }
static inline bool chainpmu_vcpu_holds_access(const struct chainpmu_cpu *cpu) { return false; }
static inline void chainpmu_vcpu_revoke_after_switch(u32 granted) { }

#endif /* CONFIG_PREEMPT_NOTIFIERS */

#endif /* CHAINPMU_QUIRKS_VCPU_ACCESS_H */
