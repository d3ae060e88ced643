// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into the QEMU that runs a guest. QEMU gives a guest all of the host's event counters,
 * but from Linux 6.7 KVM takes their number from PMCR_EL0.N. This makes it COUNTERS.
 */

#include <linux/kvm.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PMCR_EL0	ARM64_SYS_REG(3, 3, 9, 12, 0)
#define PMCR_N_SHIFT	11
#define PMCR_N_MASK	(0x1fULL << PMCR_N_SHIFT)

int ioctl(int fd, unsigned long request, void *argument)
{
	const struct kvm_one_reg *reg = argument;

	if ((unsigned int)request == KVM_SET_ONE_REG && reg->id == PMCR_EL0) {
		__u64 *pmcr = (__u64 *)reg->addr;

		*pmcr = (*pmcr & ~PMCR_N_MASK) | COUNTERS << PMCR_N_SHIFT;
	}
	return syscall(SYS_ioctl, fd, request, argument);
}
