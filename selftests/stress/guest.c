// SPDX-License-Identifier: GPL-2.0
/* KVM guests that use their PMUs while the host counts, also on the guests' own threads. */

#include <fcntl.h>
#include <linux/kvm.h>
#include <sys/mman.h>

#include "guest_code.h"
#include "patches.h"
#include "reader.h"
#include "roles.h"
#include "scenarios.h"
#include "stress.h"
#include "watch.h"

extern const char guest_code[], guest_code_end[];

struct guest {
	int vcpu;
	struct kvm_run *run;
};

static int ask_kvm(int fd, unsigned long request, void *argument)
{
	int result = ioctl(fd, request, argument);

	if (result < 0)
		fail_with_errno("KVM's ioctl %#lx", request);
	return result;
}

static struct guest create_guest(void)
{
	struct kvm_device_attr pmu = {
		.group = KVM_ARM_VCPU_PMU_V3_CTRL,
		.attr = KVM_ARM_VCPU_PMU_V3_INIT,
	};
	struct kvm_userspace_memory_region region = { .memory_size = getpagesize() };
	void *memory = shared_memory(region.memory_size);
	int kvm = open("/dev/kvm", O_RDWR), machine;
	struct kvm_vcpu_init init;
	struct guest guest;

	if (kvm < 0)
		fail_with_errno("/dev/kvm");
	machine = ask_kvm(kvm, KVM_CREATE_VM, NULL);
	memcpy(memory, guest_code, guest_code_end - guest_code);
	region.userspace_addr = (unsigned long)memory;
	ask_kvm(machine, KVM_SET_USER_MEMORY_REGION, &region);

	guest.vcpu = ask_kvm(machine, KVM_CREATE_VCPU, NULL);
	ask_kvm(machine, KVM_ARM_PREFERRED_TARGET, &init);
	init.features[0] |= 1 << KVM_ARM_VCPU_PMU_V3;
	ask_kvm(guest.vcpu, KVM_ARM_VCPU_INIT, &init);
	ask_kvm(guest.vcpu, KVM_SET_DEVICE_ATTR, &pmu);

	guest.run = mmap(NULL, sizeof(*guest.run), PROT_READ | PROT_WRITE, MAP_SHARED,
			 guest.vcpu, 0);
	if (guest.run == MAP_FAILED)
		fail_with_errno("mapping a virtual CPU");
	return guest;
}

static __u64 await_report(struct guest *guest, __u64 address)
{
	__u64 value;

	while (ioctl(guest->vcpu, KVM_RUN, NULL) || guest->run->exit_reason == KVM_EXIT_INTR) {
		if (guest->run->exit_reason != KVM_EXIT_INTR)
			fail_with_errno("running the guest");
	}
	if (guest->run->exit_reason != KVM_EXIT_MMIO || guest->run->mmio.phys_addr != address)
		fail("the guest stopped for reason %u", guest->run->exit_reason);
	memcpy(&value, guest->run->mmio.data, sizeof(value));
	return value;
}

/* The guest counts no cycles while the host has taken every counter. */
static bool guest_counts(void)
{
	static struct guest guest;
	__u64 increments;

	if (!guest.run)
		guest = create_guest();
	increments = await_report(&guest, GUEST_REPORT_INCREMENTS);
	if (increments != GUEST_INCREMENTS)
		fail("the guest counted %llu of %u increments", increments, GUEST_INCREMENTS);
	return await_report(&guest, GUEST_REPORT_CYCLES);
}

static void run_sampled_guest(void)
{
	struct watch sampler = watch(open_event(sampling(unfiltered(any_counter())), THIS_TASK,
						ANY_CPU, NO_GROUP));
	struct perf_event_mmap_page *ring = map_ring(sampler.fd, 1);

	for (int step = 0; step < 4; step++) {
		bool counted = guest_counts();

		achieved(advance(&sampler) && counted);
		drain(ring, false);
		if (!reading_a_counter_traps())
			fail("a guest's thread can read the counters without an rdpmc event");
		fidget();
	}
	unmap_ring(ring);
	close(sampler.fd);
}

/* KVM swaps the register that grants access, and a wrong value ends this with SIGILL. */
static void run_guest_and_read_directly(void)
{
	static struct reader reader;
	static __u64 floor;
	bool counted;
	__u64 count;

	if (!reader.page) {
		reader.fd = open_event(readable(any_counter()), THIS_TASK, ANY_CPU, NO_GROUP);
		reader.page = map_event(reader.fd, 0);
	}

	counted = guest_counts();
	if (chainpmu_read_directly(reader.page, &reader.last, &count)) {
		expect_no_step_back("a direct read went back", floor, count);
		achieved(counted && count > floor);
		floor = count;
	}
	fidget();
}

/* While any guest exists, the scheduler calls KVM to swap the traps on the PMU's registers. */
static void hold_kvm_hooks(void)
{
	create_guest();
}

void stress_guest(unsigned int rounds)
{
	static const struct role sampled = { "sampled guest runs", run_sampled_guest };
	static const struct role reading = { "directly read guest runs",
					     run_guest_and_read_directly };

	patch_safely(hold_kvm_hooks);
	hire_users();
	hire(&sampled);
	hire(&reading);
	while (rounds--)
		await_crew();
	dismiss_crew();
}
