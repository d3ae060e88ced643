// SPDX-License-Identifier: GPL-2.0
/* Sharing the counters with the in-tree driver, and standing in for it. */

#include "event_fixture.h"

static int open_in_tree(int cpu)
{
	return open_event(in_tree_event(INST_RETIRED, cpu), THIS_TASK, cpu, NO_GROUP);
}

TEST_F(event, both_drivers_agree)
{
	int ours, theirs;
	__u64 expected;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	REQUIRE_COUNTERS(counters_per_event(variant->is_long) + 1);
	ours = open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP);
	theirs = open_in_tree(self->cpu);

	expected = count_loop(400000);
	EXPECT_TRUE(count_is(expected, read_count(ours)));
	EXPECT_TRUE(count_is(expected, read_count(theirs)));
}

TEST_F(event, counters_are_taken_from_the_top_and_given_back)
{
	unsigned int free = counters_held_by(self->cpu, "free");
	struct counter_view counters[MAX_COUNTERS];
	int ours, theirs;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	REQUIRE_COUNTERS(counters_per_event(variant->is_long) + 1);
	ours = open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP);
	theirs = open_in_tree(self->cpu);
	control(ours, PERF_EVENT_IOC_ENABLE);
	view_counters(self->cpu, counters);
	EXPECT_STREQ(CHAINPMU_NAME, counters[free - 1].holder);
	EXPECT_EQ(getpid(), counters[free - 1].pid);

	/* After a context switch, ours may be on the counter that theirs leaves without a pair. */
	control(theirs, PERF_EVENT_IOC_ENABLE);
	view_counters(self->cpu, counters);
	EXPECT_STREQ("in-tree", counters[0].holder);
	EXPECT_LT(0, counters_held_by(self->cpu, CHAINPMU_NAME));

	close(ours);
	close(theirs);
	EXPECT_EQ(free, counters_held_by(self->cpu, "free"));
}

/* Fills the PMU with @first; an event of @second must wait, and run once there is room. */
static void expect_to_wait_for_room(struct __test_metadata *_metadata, int cpu,
				    struct perf_event_attr first, struct perf_event_attr second)
{
	int fds[MAX_COUNTERS], late, count = 0;
	__u64 expected;

	first.pinned = 1;
	first.disabled = 0;
	while (counters_held_by(cpu, "free") && count < MAX_COUNTERS)
		fds[count++] = open_event(first, ANY_TASK, cpu, NO_GROUP);
	late = open_event(second, THIS_TASK, cpu, NO_GROUP);

	control(late, PERF_EVENT_IOC_ENABLE);
	spin(100000);
	control(late, PERF_EVENT_IOC_DISABLE);
	EXPECT_EQ(0, read_event(late).running);
	EXPECT_EQ(0, read_count(late));

	while (count--)
		close(fds[count]);
	expected = count_loop(1000);
	EXPECT_TRUE(count_is(expected, read_count(late)));
}

TEST_F(event, we_wait_for_the_in_tree_driver)
{
	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	expect_to_wait_for_room(_metadata, self->cpu, in_tree_event(INST_RETIRED, self->cpu),
				self->attr);
}

TEST_F(event, the_in_tree_driver_waits_for_us)
{
	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	expect_to_wait_for_room(_metadata, self->cpu, self->attr,
				in_tree_event(INST_RETIRED, self->cpu));
}

TEST_F(event, we_count_on_after_the_last_in_tree_event)
{
	int ours, theirs;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	REQUIRE_COUNTERS(counters_per_event(variant->is_long) + 1);
	ours = open_event(self->attr, ANY_TASK, self->cpu, NO_GROUP);
	theirs = open_in_tree(self->cpu);
	control(ours, PERF_EVENT_IOC_ENABLE);
	control(theirs, PERF_EVENT_IOC_ENABLE);
	close(theirs);

	spin(10000);
	EXPECT_TRUE(count_is_at_least(10000 * LOOP_LENGTH, read_count(ours)));
}

/* Takes turns on the CPU with a child that fills the PMU with @theirs. */
static void expect_own_count(struct __test_metadata *_metadata, int cpu,
			     struct perf_event_attr attr, struct perf_event_attr theirs)
{
	const __u64 turns = 100, work = 100, due = turns * work * LOOP_LENGTH;
	unsigned int counters = counters_held_by(cpu, "free");
	int ours, there[2], back[2];
	char token = 0;
	pid_t child;

	ASSERT_EQ(0, pipe(there) || pipe(back));
	child = fork();
	if (!child) {
		close(there[1]);
		theirs.disabled = 0;
		while (counters--)
			open_event(theirs, THIS_TASK, cpu, NO_GROUP);
		while (write(back[1], &token, 1) == 1 && read(there[0], &token, 1) == 1)
			spin(work / 2);
		_exit(EXIT_SUCCESS);
	}

	ours = open_event(attr, THIS_TASK, cpu, NO_GROUP);
	control(ours, PERF_EVENT_IOC_ENABLE);
	for (__u64 turn = 0; turn < turns; turn++) {
		ASSERT_EQ(1, read(back[0], &token, 1));
		spin(work);
		ASSERT_EQ(1, write(there[1], &token, 1));
	}
	control(ours, PERF_EVENT_IOC_DISABLE);
	close(there[1]);
	reap(child);

	/* The system calls take well under half an iteration a turn. */
	EXPECT_TRUE(count_is_between(due, due + turns * LOOP_LENGTH / 2 - 1, read_count(ours)));
}

/* An event that comes back to its counter must notice that another has used it meanwhile. */
TEST_F(event, a_counter_is_used_by_the_in_tree_driver_in_between)
{
	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	expect_own_count(_metadata, self->cpu, self->attr, in_tree_event(INST_RETIRED, self->cpu));
}

TEST_F(event, a_counter_is_used_by_another_task_in_between)
{
	expect_own_count(_metadata, self->cpu, self->attr, user_event(INST_RETIRED, false));
}

/* If we restarted the PMU while it adds them, its first member would get ahead. */
TEST_F(event, in_tree_groups_are_not_skewed)
{
	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	REQUIRE(groups_can_be_simultaneous(self->cpu), "group-pause");
	REQUIRE_COUNTERS(counters_per_event(variant->is_long) + 2);

	control(open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP), PERF_EVENT_IOC_ENABLE);
	/* Before Linux 6.2 it pauses for a context that we created only after one switch. */
	usleep(1000);
	EXPECT_EQ(0, group_skew(in_tree_event(INST_RETIRED, self->cpu), self->cpu));
}

TEST_F(event, in_tree_sampling_disturbs_nothing)
{
	struct perf_event_attr sampling;
	struct perf_event_mmap_page *page;
	__u64 expected;
	int ours;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	sampling = in_tree_event(CPU_CYCLES, self->cpu);
	sampling.sample_period = 1000000;
	sampling.sample_type = PERF_SAMPLE_IP;
	page = map_event(open_event(sampling, THIS_TASK, self->cpu, NO_GROUP), 1);
	ours = open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP);

	expected = count_loop(400000);
	ASSERT_TRUE(count_is(expected, read_count(ours)));
	REQUIRE(page->data_head > 0, "interrupt");
}

TEST(generic_counts_are_ours_only_where_we_are_alone)
{
	struct perf_event_attr generic = raw_user_event(PERF_COUNT_HW_INSTRUCTIONS);
	int cpu = stay_on_this_cpu();
	__u64 expected;
	int fds[2];

	generic.type = PERF_TYPE_HARDWARE;
	REQUIRE_COUNTERS(ARRAY_SIZE(fds));
	fds[0] = open_event(generic, THIS_TASK, cpu, NO_GROUP);
	fds[1] = open_event(raw_user_event(INST_RETIRED), THIS_TASK, cpu, NO_GROUP);
	expected = count_loop(1000);
	for (int i = 0; i < 2; i++) {
		EXPECT_TRUE(count_is(expected, read_count(fds[i])));
		control(fds[i], PERF_EVENT_IOC_ENABLE);
	}
	EXPECT_EQ(view_cpu(cpu).shared ? 0 : 2, counters_held_by(cpu, CHAINPMU_NAME));
}

TEST(generic_events_follow_pmceid)
{
	static const struct {
		unsigned int type, config;
		const char *name;
	} events[] = {
		{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, "cpu_cycles" },
		{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, "l1d_cache_refill" },
		{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND, "stall_backend" },
		{ PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_L1D, "l1d_cache" },
	};
	char path[128];

	REQUIRE(is_only_core_pmu(), "no-in-tree");
	for (unsigned int i = 0; i < ARRAY_SIZE(events); i++) {
		struct perf_event_attr attr = raw_user_event(events[i].config);
		bool opens = false;

		attr.type = events[i].type;
		for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++)
			opens |= try_open(attr, THIS_TASK, cpu, NO_GROUP, 0) >= 0;

		snprintf(path, sizeof(path), CHAINPMU_SYSFS_DIR "/events/%s", events[i].name);
		EXPECT_EQ(exists(path), opens)
			TH_LOG("%s", events[i].name);
	}
}

TEST_F(event, a_users_pinned_events_leave_root_a_counter)
{
	unsigned int counters = counters_held_by(self->cpu, "free");
	struct perf_event_attr roots;
	struct reading reading;
	const uid_t nobody = 65534;
	int first = -1, fd;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	REQUIRE_COUNTERS(counters_per_event(variant->is_long) + 1);
	roots = in_tree_event(INST_RETIRED, self->cpu);
	roots.pinned = 1;
	roots.disabled = 0;
	self->attr.pinned = 1;
	self->attr.disabled = 0;

	override_text("/proc/sys/kernel/perf_event_paranoid", "2");
	ASSERT_EQ(0, seteuid(nobody));
	while (counters--) {
		fd = open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP);
		first = first < 0 ? fd : first;
	}
	ASSERT_EQ(0, seteuid(0));

	fd = open_event(roots, ANY_TASK, self->cpu, NO_GROUP);
	spin(1000);
	ASSERT_EQ(sizeof(reading), read(fd, &reading, sizeof(reading)));
	EXPECT_TRUE(count_is_at_least(1000 * LOOP_LENGTH, reading.count));
	EXPECT_TRUE(count_is_at_least(1000 * LOOP_LENGTH, read_count(first)));
}

TEST_HARNESS_MAIN
