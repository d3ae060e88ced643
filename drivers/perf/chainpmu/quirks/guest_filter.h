/* SPDX-License-Identifier: GPL-2.0 */
/*
 * KVM switches the in-tree driver's counters for exclude_guest and exclude_host, and no kernel
 * exports that. We change our counters' filters at its kvm_entry and kvm_exit tracepoints.
 * Without VHE, the host's kernel code between those two thus counts as the guest's.
 */
#ifndef CHAINPMU_QUIRKS_GUEST_FILTER_H
#define CHAINPMU_QUIRKS_GUEST_FILTER_H

#include <linux/printk.h>
#include <linux/types.h>

#ifdef CONFIG_TRACEPOINTS

/*
 * Not at the first event that needs it: attaching takes the hotplug lock, which nests
 * outside a group's mutex, and if it were deferred, that event would be wrong at first.
 */
void chainpmu_guest_filter_init(void);
void chainpmu_guest_filter_exit(void);

bool chainpmu_follows_guests(void);

#else

static inline void chainpmu_guest_filter_init(void)
{
	if (IS_ENABLED(CONFIG_KVM))
		pr_warn("this kernel has no tracepoints, so guests are counted with their host\n");
}

static inline void chainpmu_guest_filter_exit(void) { }
static inline bool chainpmu_follows_guests(void) { return false; }

#endif /* CONFIG_TRACEPOINTS */

#endif /* CHAINPMU_QUIRKS_GUEST_FILTER_H */
