/* SPDX-License-Identifier: GPL-2.0 */
/* A KVM guest with one CPU, and one page of memory at address 0. */
#ifndef SELFTESTS_VM_H
#define SELFTESTS_VM_H

#include <linux/kvm.h>
#include <stdbool.h>

struct guest {
	int vcpu;
	struct kvm_run *run;
};

/* It starts at @code, at EL1. */
struct guest create_guest(const char *code, const char *end, bool has_pmu);

/* Runs it until it stores to @address, where it has no memory. Returns what it stored. */
__u64 await_report(struct guest *guest, __u64 address);

#endif
