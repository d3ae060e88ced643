// SPDX-License-Identifier: GPL-2.0
/* Every way to attach and control an event gives the exact count. */

#include <fcntl.h>
#include <linux/kvm.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "event_fixture.h"
#include "reader.h"

TEST_F(event, known_loop_has_zero_error)
{
	int fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	__u64 expected = 0;
	struct reading reading;

	for (__u64 iterations = 1; iterations <= 1000000; iterations *= 10) {
		expected += count_loop(iterations);
		reading = read_event(fd);
		EXPECT_TRUE(count_is(expected, reading.count));
		EXPECT_EQ(reading.enabled, reading.running);
	}
}

TEST_F(event, disabled_event_stands_still)
{
	int fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	__u64 expected;

	spin(1000);
	EXPECT_EQ(0, read_count(fd));

	expected = count_loop(1000);
	spin(1000);
	EXPECT_TRUE(count_is(expected, read_count(fd)));
}

TEST_F(event, reset_starts_from_zero)
{
	int fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	__u64 expected;

	count_loop(5000);
	control(fd, PERF_EVENT_IOC_RESET);
	expected = count_loop(1000);
	EXPECT_TRUE(count_is(expected, read_count(fd)));

	control(fd, PERF_EVENT_IOC_ENABLE);
	spin(5000);
	control(fd, PERF_EVENT_IOC_RESET);
	EXPECT_LT(read_count(fd), LOOP_LENGTH);
}

/* Not inlined, so that every call has the same overhead. */
static __attribute__((noipa)) __u64 read_around_spin(int fd, __u64 iterations)
{
	__u64 before = read_count(fd);

	spin(iterations);
	return read_count(fd) - before;
}

TEST_F(event, running_event_reads_exactly)
{
	int fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	__u64 one;

	control(fd, PERF_EVENT_IOC_ENABLE);
	one = read_around_spin(fd, 1);
	EXPECT_TRUE(counts_iterations(1, one));
	EXPECT_TRUE(count_is(one + 1000 * LOOP_LENGTH, read_around_spin(fd, 1001)));
	EXPECT_TRUE(count_is(one + 100000 * LOOP_LENGTH, read_around_spin(fd, 100001)));
}

TEST_F(event, other_tasks_are_left_out)
{
	int fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	struct perf_event_attr switches = software_event(PERF_COUNT_SW_CONTEXT_SWITCHES);
	__u64 iterations = iterations_lasting(1000), expected;
	pid_t rival = start_spinner();
	int switches_fd;

	switches_fd = open_event(switches, THIS_TASK, ANY_CPU, NO_GROUP);
	expected = count_loop(iterations);
	kill(rival, SIGKILL);

	EXPECT_TRUE(count_is(expected, read_count(fd)));
	EXPECT_LE(2, read_count(switches_fd));
}

TEST_F(event, cpu_wide_event_sees_every_task)
{
	int fd = open_event(self->attr, ANY_TASK, self->cpu, NO_GROUP);
	__u64 own = count_loop(1000);

	EXPECT_TRUE(count_is_at_least(own, read_count(fd)));

	control(fd, PERF_EVENT_IOC_ENABLE);
	run_known_program(NULL);
	EXPECT_TRUE(count_is_at_least(own + KNOWN_PROGRAM_INSTRUCTIONS, read_count(fd)));
	/* Whatever else ran on this CPU, no wrap was invented. */
	EXPECT_GT(WRAP / 2, read_count(fd));
}

TEST_F(event, inherited_and_enabled_on_exec)
{
	int fd;

	/* Without an event of the parent's alone, perf may hand a child the original to enable. */
	open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);

	self->attr.inherit = 1;
	self->attr.enable_on_exec = 1;
	fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);

	for (int children = 1; children <= 3; children++) {
		run_known_program(NULL);
		EXPECT_TRUE(count_is(children * KNOWN_PROGRAM_INSTRUCTIONS, read_count(fd)));
	}
}

TEST_F(event, cgroup_event_sees_only_its_tasks)
{
	const char *cgroup = "/sys/fs/cgroup/chainpmu-selftest";
	int directory, fd;

	REQUIRE(exists("/sys/fs/cgroup/cgroup.controllers"), "cgroup2");
	ASSERT_TRUE(!mkdir(cgroup, 0700) || errno == EEXIST);
	directory = open(cgroup, O_RDONLY);
	fd = try_open(self->attr, directory, self->cpu, NO_GROUP, PERF_FLAG_PID_CGROUP);
	ASSERT_LE(0, fd);

	control(fd, PERF_EVENT_IOC_ENABLE);
	run_known_program(NULL);
	EXPECT_EQ(0, read_count(fd));

	/* The child also runs a little of libc between joining and exec. */
	run_known_program(cgroup);
	EXPECT_TRUE(count_is_between(KNOWN_PROGRAM_INSTRUCTIONS, KNOWN_PROGRAM_INSTRUCTIONS + 4999,
				     read_count(fd)));

	close(fd);
	close(directory);
	EXPECT_EQ(0, rmdir(cgroup));
}

TEST_F(event, exclude_idle_changes_nothing_for_a_task)
{
	__u64 expected;
	int fd;

	self->attr.exclude_idle = 1;
	fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	expected = count_loop(1000);
	EXPECT_TRUE(count_is(expected, read_count(fd)));
}

TEST_F(event, tied_to_this_core_type)
{
	__u64 expected;
	int fd;

	CHAINPMU_SET(&self->attr, CHAINPMU_CORE_TYPE, view_cpu(self->cpu).core_type);
	fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	expected = count_loop(1000);
	EXPECT_TRUE(count_is(expected, read_count(fd)));
}

TEST_F(event, mapped_page_offers_no_counter)
{
	int fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	struct perf_event_mmap_page *page;
	__u64 expected;

	if (has_direct_reads())
		override_text(USER_ACCESS, "1");
	page = map_event(fd, 0);
	expected = count_loop(1000);
	EXPECT_TRUE(count_is(expected, page->offset));

	control(fd, PERF_EVENT_IOC_ENABLE);
	EXPECT_EQ(0, page->index);
	EXPECT_EQ(0, (int)page->cap_user_rdpmc);
}

enum level { USER, KERNEL, HYPERVISOR, ALL_LEVELS };

static struct perf_event_attr at_level(struct perf_event_attr attr, enum level level)
{
	attr.exclude_user = level != USER && level != ALL_LEVELS;
	attr.exclude_kernel = level != KERNEL && level != ALL_LEVELS;
	attr.exclude_hv = level != HYPERVISOR && level != ALL_LEVELS;
	return attr;
}

/* Making a virtual machine calls the hypervisor, where that is separate from the kernel. */
static bool make_virtual_machine(void)
{
	int kvm = open("/dev/kvm", O_RDWR);
	int machine = ioctl(kvm, KVM_CREATE_VM, 0);

	close(machine);
	close(kvm);
	return machine >= 0;
}

TEST(levels_add_up_to_the_whole)
{
	struct perf_event_attr attr = user_event(INST_RETIRED, false);
	int fds[ALL_LEVELS + 1], leader = NO_GROUP;

	REQUIRE(groups_can_be_simultaneous(stay_on_this_cpu()), "group-pause");
	REQUIRE_COUNTERS(ARRAY_SIZE(fds));
	for (enum level level = USER; level <= ALL_LEVELS; level++) {
		fds[level] = open_event(at_level(attr, level), THIS_TASK, ANY_CPU, leader);
		leader = fds[USER];
	}

	control(leader, PERF_EVENT_IOC_ENABLE);
	spin(1000);
	make_virtual_machine();
	control(leader, PERF_EVENT_IOC_DISABLE);

	EXPECT_TRUE(counts_iterations(1000, read_count(fds[USER])));
	EXPECT_LT(0, read_count(fds[KERNEL]));
	EXPECT_TRUE(count_is(read_count(fds[ALL_LEVELS]),
			     read_count(fds[USER]) + read_count(fds[KERNEL]) +
			     read_count(fds[HYPERVISOR])));
}

TEST_F(event, kernel_level_leaves_out_user_mode)
{
	int fd = open_event(at_level(self->attr, KERNEL), THIS_TASK, ANY_CPU, NO_GROUP);
	__u64 user = count_loop(200000);

	EXPECT_LT(0, read_count(fd));
	EXPECT_GT(user / 10, read_count(fd));
}

/* Under VHE the kernel is the hypervisor, and both drivers count it as the kernel. */
TEST_F(event, hypervisor_level_agrees_with_in_tree)
{
	int ours, theirs;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	REQUIRE_COUNTERS(counters_per_event(variant->is_long) + 1);
	ours = open_event(at_level(self->attr, HYPERVISOR), THIS_TASK, self->cpu, NO_GROUP);
	theirs = open_event(at_level(in_tree_event(INST_RETIRED, self->cpu), HYPERVISOR),
			    THIS_TASK, self->cpu, NO_GROUP);

	control(ours, PERF_EVENT_IOC_ENABLE);
	control(theirs, PERF_EVENT_IOC_ENABLE);
	REQUIRE(make_virtual_machine(), "kvm");

	TH_LOG("%llu instructions in the hypervisor", read_count(ours));
	EXPECT_TRUE(count_is(read_count(theirs), read_count(ours)));
}

TEST_HARNESS_MAIN
