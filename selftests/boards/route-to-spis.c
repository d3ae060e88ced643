// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into the QEMU that runs a guest. QEMU always gives a guest's PMU a private
 * interrupt, but KVM can raise a shared one for each CPU. These are the ones that
 * name_true_spis() in device-tree.sh names. They are in one register with the console's.
 */

#include <linux/kvm.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PMU_PPI		23
#define FIRST_SPI	(32 + 10)

int ioctl(int fd, unsigned long request, void *argument)
{
	const struct kvm_device_attr *attr = argument;
	static int cpus;

	/* The CPUs are set up in order. The interrupt controller has these numbers too. */
	if ((unsigned int)request == KVM_SET_DEVICE_ATTR &&
	    attr->group == KVM_ARM_VCPU_PMU_V3_CTRL && attr->attr == KVM_ARM_VCPU_PMU_V3_IRQ &&
	    *(int *)attr->addr == PMU_PPI)
		*(int *)attr->addr = FIRST_SPI + cpus++;
	return syscall(SYS_ioctl, fd, request, argument);
}
