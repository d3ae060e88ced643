// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vm.h"

static int ask_kvm(int fd, unsigned long request, void *argument)
{
	int result = ioctl(fd, request, argument);

	if (result < 0)
		err(EXIT_FAILURE, "KVM's ioctl %#lx", request);
	return result;
}

struct guest create_guest(const char *code, const char *end, bool has_pmu)
{
	struct kvm_device_attr pmu = {
		.group = KVM_ARM_VCPU_PMU_V3_CTRL,
		.attr = KVM_ARM_VCPU_PMU_V3_INIT,
	};
	struct kvm_userspace_memory_region region = { .memory_size = getpagesize() };
	void *memory = mmap(NULL, region.memory_size, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int kvm = open("/dev/kvm", O_RDWR), machine;
	struct kvm_vcpu_init init;
	struct guest guest;

	if (kvm < 0 || memory == MAP_FAILED)
		err(EXIT_FAILURE, "preparing a guest");
	machine = ask_kvm(kvm, KVM_CREATE_VM, NULL);
	memcpy(memory, code, end - code);
	region.userspace_addr = (unsigned long)memory;
	ask_kvm(machine, KVM_SET_USER_MEMORY_REGION, &region);

	guest.vcpu = ask_kvm(machine, KVM_CREATE_VCPU, NULL);
	ask_kvm(machine, KVM_ARM_PREFERRED_TARGET, &init);
	init.features[0] |= has_pmu << KVM_ARM_VCPU_PMU_V3;
	ask_kvm(guest.vcpu, KVM_ARM_VCPU_INIT, &init);
	if (has_pmu)
		ask_kvm(guest.vcpu, KVM_SET_DEVICE_ATTR, &pmu);

	guest.run = mmap(NULL, sizeof(*guest.run), PROT_READ | PROT_WRITE, MAP_SHARED,
			 guest.vcpu, 0);
	if (guest.run == MAP_FAILED)
		err(EXIT_FAILURE, "mapping a virtual CPU");
	return guest;
}

__u64 await_report(struct guest *guest, __u64 address)
{
	__u64 value;

	while (ioctl(guest->vcpu, KVM_RUN, NULL) || guest->run->exit_reason == KVM_EXIT_INTR) {
		if (guest->run->exit_reason != KVM_EXIT_INTR)
			err(EXIT_FAILURE, "running the guest");
	}
	if (guest->run->exit_reason != KVM_EXIT_MMIO || guest->run->mmio.phys_addr != address)
		errx(EXIT_FAILURE, "the guest stopped for reason %u", guest->run->exit_reason);
	memcpy(&value, guest->run->mmio.data, sizeof(value));
	return value;
}
