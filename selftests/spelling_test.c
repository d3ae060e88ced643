// SPDX-License-Identifier: GPL-2.0
/* Beside the in-tree driver, every spelling of an event counts right, in either driver. */

#include <sys/mman.h>

#include "reader.h"
#include "ring.h"
#include "selftest.h"

enum spelling { OURS, GENERIC, RAW, NAMED, SPELLINGS };

static struct perf_event_attr instructions(enum spelling spelling, int cpu)
{
	struct perf_event_attr generic = raw_user_event(PERF_COUNT_HW_INSTRUCTIONS);

	generic.type = PERF_TYPE_HARDWARE;
	if (spelling == GENERIC)
		return generic;
	if (spelling == NAMED)
		return in_tree_event(INST_RETIRED, cpu);
	return spelling == RAW ? raw_user_event(INST_RETIRED) : user_event(INST_RETIRED, false);
}

FIXTURE(spelling) {
	int cpu;
};

FIXTURE_SETUP(spelling)
{
	/* The in-tree driver has this one on every board. */
	self->cpu = 0;
	move_to_cpu(self->cpu);
	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
}

FIXTURE_TEARDOWN(spelling)
{
	restore_settings();
}

TEST_F_TIMEOUT(spelling, none_loses_a_wrap, 300)
{
	int fds[SPELLINGS];
	__u64 expected;

	REQUIRE_COUNTERS(SPELLINGS);
	for (enum spelling each = OURS; each < SPELLINGS; each++)
		fds[each] = open_event(instructions(each, self->cpu), THIS_TASK, self->cpu,
				       NO_GROUP);

	monopolize_cpu(self->cpu);
	expected = count_loop((WRAP + WRAP / 16) / LOOP_LENGTH);
	for (enum spelling each = OURS; each < SPELLINGS; each++)
		EXPECT_TRUE(count_is(expected, read_count(fds[each])));
}

/* It is polled apart from the rest, and must give no late sample that reveals the kernel. */
TEST_F_TIMEOUT(spelling, the_in_tree_drivers_sampler_loses_no_wrap, 300)
{
	struct perf_event_attr attr = with_period(in_tree_event(INST_RETIRED, self->cpu), WRAP / 8);
	int fd = try_open(attr, THIS_TASK, self->cpu, NO_GROUP, 0);
	struct ring ring;
	__u64 expected;

	REQUIRE(fd >= 0, "in-tree-samples");
	close(fd);
	ring = open_ring(attr, THIS_TASK, self->cpu);
	monopolize_cpu(self->cpu);
	expected = count_loop((WRAP + WRAP / 16) / LOOP_LENGTH);

	EXPECT_TRUE(count_is(expected, read_count(ring.fd)));
	EXPECT_EQ(view_sampling(self->cpu).by_in_tree ? 8 : 0, summarize(&ring).samples);
}

/* By the protocol of <linux/perf_event.h>, for the cycle counter at 32 bits. */
static __u64 read_cycles_directly(const struct perf_event_mmap_page *page)
{
	__u64 count, value;
	__u32 sequence;

	do {
		sequence = __atomic_load_n(&page->lock, __ATOMIC_ACQUIRE);
		asm volatile("isb; mrs %0, pmccntr_el0" : "=r" (value) : : "memory");
		count = page->offset + (__s32)value;
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
	} while (page->lock != sequence);
	return count;
}

TEST_F_TIMEOUT(spelling, the_in_tree_drivers_direct_reader_loses_no_wrap, 300)
{
	struct perf_event_attr attr = in_tree_event(CPU_CYCLES, self->cpu);
	struct perf_event_mmap_page *page;
	__u64 last = 0, count;
	int fd;

	REQUIRE(has_standard_reads(), "standard-reads");
	override_text(USER_ACCESS, "1");
	CHAINPMU_SET(&attr, CHAINPMU_RDPMC, 1);
	attr.disabled = 0;
	fd = open_event(attr, THIS_TASK, self->cpu, NO_GROUP);
	page = map_event(fd, 0);
	REQUIRE(page->index == CYCLE_COUNTER + 1, "cycle-counter");

	monopolize_cpu(self->cpu);
	while (last < WRAP + WRAP / 16) {
		spin(WRAP / 64 / LOOP_LENGTH);
		count = read_cycles_directly(page);
		ASSERT_TRUE(last < count && count < last + WRAP / 2);
		last = count;
		nap_if_overdue();
	}
	EXPECT_TRUE(count_is_between(last, last + 10000, read_count(fd)));
}

static void expect_group_counts(struct __test_metadata *_metadata, struct perf_event_attr first,
				struct perf_event_attr second, int cpu)
{
	int leader = open_event(first, THIS_TASK, cpu, NO_GROUP);
	int member = open_event(second, THIS_TASK, cpu, leader);
	__u64 expected = count_loop(1000);

	EXPECT_TRUE(count_is(expected, read_count(leader)));
	EXPECT_TRUE(count_is(expected, read_count(member)));
	close(member);
	close(leader);
}

TEST_F(spelling, any_two_make_a_group)
{
	REQUIRE_COUNTERS(2);
	for (int pair = 0; pair < SPELLINGS * SPELLINGS; pair++) {
		struct perf_event_attr leader = instructions(pair / SPELLINGS, self->cpu);
		struct perf_event_attr member = instructions(pair % SPELLINGS, self->cpu);

		expect_group_counts(_metadata, leader, member, self->cpu);
		/* Only for a CPU is it known which cluster's PMU a generic event goes to. */
		if (!board_has("clusters") && is_known_board())
			expect_group_counts(_metadata, leader, member, ANY_CPU);
		if (pair / SPELLINGS != NAMED)
			expect_group_counts(_metadata, with_period(leader, WRAP), member,
					    self->cpu);
	}
}

TEST_F(spelling, our_sampler_goes_to_the_driver_that_has_an_interrupt)
{
	struct perf_event_attr attr = with_period(user_event(INST_RETIRED, true), WRAP);
	bool is_theirs = view_sampling(self->cpu).by_in_tree;
	int leader, member;

	REQUIRE_COUNTERS(counters_per_event(true) + 1);
	if (is_known_board())
		EXPECT_EQ(board_has("in-tree-samples") && !board_has("sampling-timer"), is_theirs);

	attr.exclude_idle = 1;
	leader = open_event(attr, THIS_TASK, self->cpu, NO_GROUP);
	attr = user_event(INST_RETIRED, false);
	CHAINPMU_SET(&attr, CHAINPMU_RDPMC, 1);
	member = open_event(attr, THIS_TASK, self->cpu, leader);
	control(leader, PERF_EVENT_IOC_ENABLE);

	EXPECT_EQ(is_theirs ? 2 : 0, counters_held_by(self->cpu, "in-tree"));
	/* Its page follows another protocol. */
	if (is_theirs)
		EXPECT_FALSE((bool)map_event(member, 0)->cap_user_rdpmc);
}

TEST_F(spelling, a_member_for_another_type_of_core_counts_nothing)
{
	struct perf_event_attr attr = user_event(INST_RETIRED, false);
	int cpus[2], leader, member;
	__u64 expected;

	REQUIRE_TWO_CPUS(cpus);
	REQUIRE(view_cpu(cpus[0]).core_type != view_cpu(cpus[1]).core_type, "mixed-cores");
	leader = open_event(with_period(attr, WRAP), THIS_TASK, cpus[0], NO_GROUP);
	CHAINPMU_SET(&attr, CHAINPMU_CORE_TYPE, view_cpu(cpus[1]).core_type);
	member = open_event(attr, THIS_TASK, cpus[0], leader);

	run_alone_on(cpus, 0);
	expected = count_loop(1000);
	EXPECT_TRUE(count_is(expected, read_count(leader)));
	EXPECT_EQ(0, read_count(member));
	EXPECT_LT(0, read_event(member).running);
}

TEST_F(spelling, the_timer_lapses_with_the_last_event)
{
	int fd = open_event(in_tree_event(INST_RETIRED, self->cpu), ANY_TASK, self->cpu, NO_GROUP);

	usleep(50000);
	control(fd, PERF_EVENT_IOC_ENABLE);
	usleep(50000);
	EXPECT_EQ(!view_sampling(self->cpu).by_in_tree, view_cpu(self->cpu).timer_armed);
	close(fd);
	usleep(50000);
	EXPECT_FALSE(view_cpu(self->cpu).timer_armed);
}

TEST_HARNESS_MAIN
