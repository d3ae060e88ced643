// SPDX-License-Identifier: GPL-2.0
/* KVM guests that use their PMUs while the host counts, also on the guests' own threads. */

#include "guest_code.h"
#include "patches.h"
#include "reader.h"
#include "roles.h"
#include "scenarios.h"
#include "stress.h"
#include "vm.h"
#include "watch.h"

extern const char guest_code[], guest_code_end[];

/* The guest counts no cycles while the host has taken every counter. */
static bool guest_counts(void)
{
	static struct guest guest;
	__u64 increments;

	if (!guest.run)
		guest = create_guest(guest_code, guest_code_end, true);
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
	create_guest(guest_code, guest_code_end, true);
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
