// SPDX-License-Identifier: GPL-2.0
/* Who may read the counters from user space, and what they can see. */

#include <err.h>
#include <sched.h>
#include <sys/syscall.h>

#define TESTS_READ_DIRECTLY
#include "event_fixture.h"
#include "reader.h"

TEST_F(event, only_the_holder_has_access)
{
	start_reader(self->attr);
	EXPECT_FALSE(reading_a_counter_traps());
	EXPECT_TRUE(another_task_traps());
	EXPECT_FALSE(reading_a_counter_traps());
}

TEST_F(event, an_event_without_rdpmc_gives_none)
{
	override_text(USER_ACCESS, "1");
	control(open_event(self->attr, THIS_TASK, ANY_CPU, NO_GROUP), PERF_EVENT_IOC_ENABLE);
	EXPECT_TRUE(reading_a_counter_traps());
}

TEST_F(event, access_outlasts_the_counter_but_not_the_turn)
{
	struct reader reader = start_reader(self->attr);

	/* Lets the driver finish setting up for its first reader. */
	usleep(10000);
	control(reader.fd, PERF_EVENT_IOC_DISABLE);
	EXPECT_EQ(0, reader.page->index);
	EXPECT_FALSE(reading_a_counter_traps());
	EXPECT_TRUE(another_task_traps());
}

/* What a reader meets if its event is disabled while it is preempted in the middle of a read. */
TEST_F(event, access_comes_back_after_preemption_without_a_counter)
{
	struct reader reader = start_reader(self->attr);
	__u64 iterations = iterations_lasting(100);
	pid_t rival = start_spinner();
	long before;

	usleep(10000);
	control(reader.fd, PERF_EVENT_IOC_DISABLE);
	before = context_switches();
	spin(iterations);
	EXPECT_FALSE(reading_a_counter_traps());
	kill(rival, SIGKILL);
	EXPECT_LT(before, context_switches());
}

TEST_F(event, switching_off_and_on_shows_no_counter_without_access)
{
	__u64 past_a_fold = iterations_lasting(50);
	struct reader reader = start_reader(self->attr);

	/* The in-tree driver's switch tells us nothing, so only the fold timer can notice. */
	REQUIRE(is_only_core_pmu() || !has_standard_reads() ||
		(CAP("counter_width") == 32 && !(variant->is_long && CAP("chaining"))),
		"refreshed-page");
	monopolize_cpu(self->cpu);
	write_text(USER_ACCESS, "0");
	spin(past_a_fold);
	ASSERT_EQ(0, reader.page->index);

	write_text(USER_ACCESS, "1");
	spin(past_a_fold);
	EXPECT_TRUE(!reader.page->index || !reading_a_counter_traps());
}

TEST_F(event, access_ends_with_the_event)
{
	struct reader reader = start_reader(self->attr);

	munmap(reader.page, getpagesize());
	close(reader.fd);
	EXPECT_TRUE(reading_a_counter_traps());
}

TEST_F(event, access_ends_with_the_task)
{
	pid_t child;

	override_text(USER_ACCESS, "1");
	child = fork();
	if (!child) {
		start_reader(self->attr);
		_exit(reading_a_counter_traps());
	}
	reap(child);
	EXPECT_TRUE(reading_a_counter_traps());
}

TEST_F(event, the_switch_rules)
{
	struct reader reader = start_reader(self->attr);

	write_text(USER_ACCESS, "0");
	EXPECT_TRUE(reading_a_counter_traps());
	usleep(1000);
	EXPECT_EQ(0, reader.page->index);
	EXPECT_TRUE(reading_a_counter_traps());

	/* No counter may be shown before access is granted, though a reset rewrites the page. */
	write_text(USER_ACCESS, "1");
	control(reader.fd, PERF_EVENT_IOC_RESET);
	EXPECT_TRUE(!reader.page->index || !reading_a_counter_traps());

	usleep(1000);
	EXPECT_NE(0, reader.page->index);
	EXPECT_FALSE(reading_a_counter_traps());
}

TEST_F(event, old_counts_do_not_leak)
{
	unsigned int free = counters_held_by(self->cpu, "free");
	struct counter_view counters[MAX_COUNTERS];
	int fds[MAX_COUNTERS];

	fds[free] = open_event(user_event(CPU_CYCLES, false), THIS_TASK, ANY_CPU, NO_GROUP);
	for (unsigned int i = 0; i < free; i++)
		fds[i] = open_event(user_event(INST_RETIRED, false), THIS_TASK, ANY_CPU, NO_GROUP);
	count_loop(100000);
	for (unsigned int i = 0; i <= free; i++)
		close(fds[i]);

	start_reader(self->attr);
	view_counters(self->cpu, counters);
	for (int i = 0; i < MAX_COUNTERS; i++) {
		if (!strcmp(counters[i].holder, "free"))
			EXPECT_EQ(0, counters[i].value);
		if (!strcmp(counters[i].holder, CHAINPMU_NAME))
			EXPECT_GT(100000 * LOOP_LENGTH / 2, counters[i].value);
	}
}

TEST_F(event, old_counts_of_the_in_tree_driver_do_not_leak)
{
	struct counter_view counters[MAX_COUNTERS];
	int theirs;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	REQUIRE_COUNTERS(counters_per_event(variant->is_long) + 1);
	theirs = open_event(in_tree_event(INST_RETIRED, self->cpu), THIS_TASK, self->cpu, NO_GROUP);
	count_loop(100);
	close(theirs);
	view_counters(self->cpu, counters);
	ASSERT_NE(0, counters[0].value);

	start_reader(self->attr);
	view_counters(self->cpu, counters);
	EXPECT_EQ(0, counters[0].value);
}

/* A pinned event is not scheduled again for a reader, and nothing tells us of the sysctl. */
TEST_F(event, a_running_event_shows_no_old_counts)
{
	struct perf_event_attr attr = user_event(INST_RETIRED, false);
	int earlier = open_event(attr, ANY_TASK, self->cpu, NO_GROUP);
	struct counter_view counters[MAX_COUNTERS];

	override_text(USER_ACCESS, "0");
	count_loop(200000);
	close(earlier);

	attr.pinned = 1;
	attr.disabled = 0;
	open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP);
	start_reader(self->attr);
	view_counters(self->cpu, counters);
	/* A counter may start from half its range. */
	for (int i = 0; i < MAX_COUNTERS; i++) {
		if (!strcmp(counters[i].holder, CHAINPMU_NAME))
			EXPECT_GT(200000 * LOOP_LENGTH / 2, counters[i].value % (WRAP / 2));
	}
}

TEST_F(event, an_inherited_event_shows_no_counter)
{
	int fd;

	override_text(USER_ACCESS, "1");
	self->attr.inherit = 1;
	fd = open_event(readable(self->attr), THIS_TASK, self->cpu, NO_GROUP);
	EXPECT_EQ(0, map_event(fd, 0)->index);
	EXPECT_LT(0, read_count(fd));
	EXPECT_TRUE(another_task_traps());
}

TEST_F(event, another_process_is_shown_no_counter)
{
	struct perf_event_mmap_page *page;
	pid_t child;

	override_text(USER_ACCESS, "1");
	child = fork();
	if (!child) {
		usleep(100000);
		_exit(!reading_a_counter_traps());
	}
	page = map_event(open_event(readable(self->attr), child, ANY_CPU, NO_GROUP), 0);
	EXPECT_EQ(0, (int)page->cap_user_rdpmc);
	reap(child);
}

/* The in-tree driver leaves the registers open to user space when its last reader goes. */
TEST_F(event, our_counters_are_not_exposed_by_the_in_tree_driver)
{
	struct perf_event_attr theirs;
	int ours;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	theirs = in_tree_event(INST_RETIRED, self->cpu);
	override_text(USER_ACCESS, "1");
	ours = open_event(self->attr, ANY_TASK, self->cpu, NO_GROUP);

	theirs.disabled = 0;
	CHAINPMU_SET(&theirs, CHAINPMU_RDPMC, 1);
	close(open_event(theirs, THIS_TASK, self->cpu, NO_GROUP));
	control(ours, PERF_EVENT_IOC_ENABLE);
	EXPECT_TRUE(reading_a_counter_traps());
}

/* Once ours is closed, nothing would tell the driver that this task's turn has ended. */
TEST_F(event, closing_beside_an_in_tree_reader_exposes_nothing)
{
	struct perf_event_attr theirs;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	REQUIRE(has_standard_reads(), "standard-reads");
	theirs = in_tree_event(INST_RETIRED, self->cpu);
	override_text(USER_ACCESS, "1");
	/* Starts a time slice: a switch in between is the corner that limits.md describes. */
	usleep(10000);
	CHAINPMU_SET(&theirs, CHAINPMU_RDPMC, 1);
	open_event(theirs, THIS_TASK, self->cpu, NO_GROUP);

	CHAINPMU_SET(&self->attr, CHAINPMU_RDPMC, 1);
	close(open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP));
	EXPECT_TRUE(another_task_traps());
}

/* When it grants user access, the in-tree driver wipes every counter that is not reserved. */
TEST_F(event, the_in_tree_driver_wipes_nothing_of_ours)
{
	struct perf_event_attr theirs;
	__u64 expected;
	int ours;

	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	REQUIRE_COUNTERS(counters_per_event(variant->is_long) + 1);
	theirs = in_tree_event(INST_RETIRED, self->cpu);
	override_text(USER_ACCESS, "1");
	ours = open_event(self->attr, THIS_TASK, self->cpu, NO_GROUP);
	CHAINPMU_SET(&theirs, CHAINPMU_RDPMC, 1);
	open_event(theirs, THIS_TASK, self->cpu, NO_GROUP);

	expected = count_loop(1000);
	EXPECT_TRUE(count_is(expected, read_count(ours)));
}

/* Lets the driver finish setting up for its first reader, which takes a context switch. */
static void warm_up(struct perf_event_attr attr)
{
	int fd = open_event(readable(attr), THIS_TASK, ANY_CPU, NO_GROUP);

	usleep(10000);
	close(fd);
}

/* The perf core adds a disabled event to a task that has others without a call to any driver. */
static int open_disabled_reader(struct perf_event_attr attr)
{
	open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP);
	attr = readable(attr);
	attr.disabled = 1;
	return open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP);
}

/* Whenever it starts the PMU, it goes by the running task's rdpmc events, ours among them. */
static void make_in_tree_grant_access(int cpu)
{
	struct perf_event_attr theirs = in_tree_event(INST_RETIRED, cpu);

	theirs.disabled = 0;
	open_event(theirs, ANY_TASK, cpu, NO_GROUP);
	if (reading_a_counter_traps())
		errx(EXIT_FAILURE, "the in-tree driver has granted no access");
}

FIXTURE(in_tree_grant) {
	int cpu;
	struct perf_event_attr attr;
};

FIXTURE_VARIANT(in_tree_grant) {
	bool sleeps;	/* between opening the event and the grant */
};

FIXTURE_VARIANT_ADD(in_tree_grant, first_turn) { .sleeps = false };
FIXTURE_VARIANT_ADD(in_tree_grant, later_turn) { .sleeps = true };

FIXTURE_SETUP(in_tree_grant)
{
	REQUIRE(has_standard_reads(), "standard-reads");
	self->cpu = stay_on_this_cpu();
	REQUIRE(view_cpu(self->cpu).shared, "in-tree");
	self->attr = user_event(INST_RETIRED, false);
	override_text(USER_ACCESS, "1");
	warm_up(self->attr);
}

FIXTURE_TEARDOWN(in_tree_grant)
{
	restore_settings();
}

TEST_F(in_tree_grant, ends_with_the_turn)
{
	open_disabled_reader(self->attr);
	if (variant->sleeps)
		usleep(1000);
	make_in_tree_grant_access(self->cpu);
	EXPECT_TRUE(another_task_traps());
}

TEST_F(in_tree_grant, ends_with_the_turn_in_which_the_switch_went_on)
{
	write_text(USER_ACCESS, "0");
	open_disabled_reader(self->attr);
	if (variant->sleeps)
		usleep(1000);
	write_text(USER_ACCESS, "1");
	make_in_tree_grant_access(self->cpu);
	EXPECT_TRUE(another_task_traps());
}

TEST_F(in_tree_grant, ends_with_the_event)
{
	int fd = open_disabled_reader(self->attr);

	if (variant->sleeps)
		usleep(1000);
	make_in_tree_grant_access(self->cpu);
	close(fd);
	EXPECT_TRUE(reading_a_counter_traps());
	EXPECT_TRUE(another_task_traps());
}

TEST_F(in_tree_grant, ends_with_a_task_whose_event_stays_open)
{
	pid_t child = syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);

	ASSERT_LE(0, child);
	if (!child) {
		open_disabled_reader(self->attr);
		if (variant->sleeps)
			usleep(1000);
		make_in_tree_grant_access(self->cpu);
		_exit(EXIT_SUCCESS);
	}
	reap(child);
	EXPECT_TRUE(reading_a_counter_traps());
}

TEST_HARNESS_MAIN
