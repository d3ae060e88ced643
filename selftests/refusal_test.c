// SPDX-License-Identifier: GPL-2.0
/* A bad request gets the conventional errno, and a debug message that names the cause. */

#include "reader.h"
#include "selftest.h"

#define DYNAMIC_DEBUG	"/sys/kernel/debug/dynamic_debug/control"

FIXTURE(refusal) {
	struct perf_event_attr attr;
	int pid, cpu, group;
};

FIXTURE_SETUP(refusal)
{
	self->attr = user_event(INST_RETIRED, false);
	self->pid = THIS_TASK;
	self->cpu = stay_on_this_cpu();
	self->group = NO_GROUP;
}

FIXTURE_TEARDOWN(refusal) {}

static void expect_refusal(struct __test_metadata *_metadata, struct perf_event_attr attr,
			   int pid, int cpu, int group, int error, const char *cause)
{
	int log;

	ASSERT_EQ(-error, try_open(attr, pid, cpu, group, 0));
	REQUIRE(exists(DYNAMIC_DEBUG), "dynamic-debug");

	log = follow_kernel_log();
	write_text(DYNAMIC_DEBUG, "module " CHAINPMU_NAME " +p");
	try_open(attr, pid, cpu, group, 0);
	write_text(DYNAMIC_DEBUG, "module " CHAINPMU_NAME " -p");
	EXPECT_TRUE(refusal_was_logged(log, cause));
	close(log);
}

#define EXPECT_REFUSAL(error, cause) \
	expect_refusal(_metadata, self->attr, self->pid, self->cpu, self->group, error, cause)

TEST_F(refusal, lone_chain)
{
	CHAINPMU_SET(&self->attr, CHAINPMU_EVENT, CHAIN);
	EXPECT_REFUSAL(EINVAL, "CHAIN");
}

TEST_F(refusal, every_reserved_bit)
{
	__u64 *words[] = { &self->attr.config, &self->attr.config1, &self->attr.config2 };
	struct perf_event_attr fields = { 0 };
	const __u64 *defined[] = { &fields.config, &fields.config1, &fields.config2 };

	CHAINPMU_SET(&fields, CHAINPMU_EVENT, ~0ULL);
	CHAINPMU_SET(&fields, CHAINPMU_LONG, ~0ULL);
	CHAINPMU_SET(&fields, CHAINPMU_RDPMC, ~0ULL);
	CHAINPMU_SET(&fields, CHAINPMU_CORE_TYPE, ~0ULL);
	CHAINPMU_SET(&fields, CHAINPMU_RDPMC_PAIRS, ~0ULL);
	CHAINPMU_SET(&fields, CHAINPMU_PMCCNTR, ~0ULL);
	CHAINPMU_SET(&fields, CHAINPMU_THRESHOLD, ~0ULL);
	CHAINPMU_SET(&fields, CHAINPMU_THRESHOLD_COMPARE, ~0ULL);
	CHAINPMU_SET(&fields, CHAINPMU_THRESHOLD_COUNT, ~0ULL);

	for (unsigned int word = 0; word < ARRAY_SIZE(words); word++) {
		for (__u64 bit = 1; bit; bit <<= 1) {
			if (*defined[word] & bit)
				continue;
			*words[word] ^= bit;
			EXPECT_REFUSAL(EINVAL, "reserved bits");
			*words[word] ^= bit;
		}
	}
}

/* Before PMUv3p1 the hardware would drop the high bits, and count instructions. */
TEST_F(refusal, event_number_wider_than_the_pmu_takes)
{
	CHAINPMU_SET(&self->attr, CHAINPMU_EVENT, 0x400 | INST_RETIRED);
	if (CAP("pmu_version") < 4)
		EXPECT_REFUSAL(EOPNOTSUPP, "PMUv3p1");
	else
		EXPECT_LE(0, try_open(self->attr, THIS_TASK, self->cpu, NO_GROUP, 0));
}

TEST_F(refusal, core_type_that_the_machine_lacks)
{
	CHAINPMU_SET(&self->attr, CHAINPMU_CORE_TYPE, 0xfffff);
	EXPECT_REFUSAL(EINVAL, "core_type");
}

TEST_F(refusal, group_too_large)
{
	unsigned int counters = counters_held_by(self->cpu, "free");

	self->group = open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP);
	while (--counters)
		open_event(self->attr, THIS_TASK, self->cpu, self->group);
	EXPECT_REFUSAL(EINVAL, "more counters");
}

/* Any other member would go to that driver. */
TEST_F(refusal, sampler_in_a_group_of_an_in_tree_driver_that_has_no_interrupt)
{
	struct perf_event_attr dummy = software_event(PERF_COUNT_SW_DUMMY);
	struct perf_event_attr theirs;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	REQUIRE(!view_sampling(self->cpu).by_in_tree, "sampling-timer");
	theirs = in_tree_event(INST_RETIRED, self->cpu);
	self->attr.sample_period = WRAP;

	self->group = open_event(theirs, THIS_TASK, self->cpu, NO_GROUP);
	EXPECT_REFUSAL(EINVAL, "another hardware PMU");

	self->group = open_event(dummy, THIS_TASK, self->cpu, NO_GROUP);
	open_event(theirs, THIS_TASK, self->cpu, self->group);
	EXPECT_REFUSAL(EINVAL, "another hardware PMU");
}

TEST_F(refusal, exclude_idle_on_a_whole_cpu)
{
	self->pid = ANY_TASK;
	self->attr.exclude_idle = 1;
	EXPECT_REFUSAL(EOPNOTSUPP, "exclude_idle");
}

TEST_F(refusal, branch_stack)
{
	self->attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	self->attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	EXPECT_REFUSAL(EOPNOTSUPP, "branch stack");
}

TEST_F(refusal, rdpmc_on_a_whole_cpu)
{
	self->pid = ANY_TASK;
	CHAINPMU_SET(&self->attr, CHAINPMU_RDPMC, 1);
	EXPECT_REFUSAL(EINVAL, "counts a task");
}

TEST_F(refusal, rdpmc_pairs_alone)
{
	CHAINPMU_SET(&self->attr, CHAINPMU_RDPMC_PAIRS, 1);
	EXPECT_REFUSAL(EINVAL, "needs rdpmc");
}

TEST_F(refusal, threshold_above_the_limit)
{
	REQUIRE(CAP("threshold_max") < CHAINPMU_MAX(CHAINPMU_THRESHOLD), "narrow-threshold");
	CHAINPMU_SET(&self->attr, CHAINPMU_THRESHOLD, CAP("threshold_max") + 1);
	EXPECT_REFUSAL(EINVAL, "threshold_max");
}

TEST_F(refusal, pmccntr_for_anything_but_a_tasks_cycles_alone)
{
	struct perf_event_attr member = self->attr;

	REQUIRE(CAP("cycle_counter"), "cycle-counter");
	self->attr = own_cycles();
	self->group = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
	member.inherit = 1;
	expect_refusal(_metadata, member, THIS_TASK, ANY_CPU, self->group, EINVAL, "pmccntr");

	self->group = NO_GROUP;
	EXPECT_REFUSAL(EINVAL, "pmccntr");
	self->cpu = ANY_CPU;
	CHAINPMU_SET(&self->attr, CHAINPMU_EVENT, INST_RETIRED);
	EXPECT_REFUSAL(EINVAL, "pmccntr");
}

TEST_F(refusal, precise_samples)
{
	self->attr.precise_ip = 1;
	ASSERT_LE(0, try_open(self->attr, self->pid, self->cpu, self->group, 0));
	self->attr.sample_period = 100000;
	EXPECT_REFUSAL(EOPNOTSUPP, "precise_ip");
}

TEST_F(refusal, generic_event_that_pmuv3_lacks)
{
	REQUIRE(is_only_core_pmu(), "no-in-tree");
	self->attr.type = PERF_TYPE_HARDWARE;
	self->attr.config = PERF_COUNT_HW_REF_CPU_CYCLES;
	EXPECT_REFUSAL(ENOENT, "generic event");
}

TEST_F(refusal, generic_event_that_perf_lacks)
{
	REQUIRE(is_only_core_pmu(), "no-in-tree");
	self->attr.type = PERF_TYPE_HARDWARE;
	self->attr.config = 1000;
	EXPECT_REFUSAL(EINVAL, "no such generic event");

	self->attr.type = PERF_TYPE_HW_CACHE;
	self->attr.config = PERF_COUNT_HW_CACHE_OP_MAX << 8;
	EXPECT_REFUSAL(EINVAL, "no such generic event");
}

TEST_HARNESS_MAIN
