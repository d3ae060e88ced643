// SPDX-License-Identifier: GPL-2.0

#include <glob.h>
#include <limits.h>

#include "reader.h"
#include "selftest.h"

#define EVENTS_DIR	CHAINPMU_SYSFS_DIR "/events/"

static glob_t list(const char *pattern)
{
	glob_t paths = { 0 };

	glob(pattern, GLOB_BRACE, NULL, &paths);
	return paths;
}

static const char *last_component(const char *path)
{
	return strrchr(path, '/') + 1;
}

static unsigned long event_number(const char *path)
{
	return strtoul(read_text(path) + strlen("event="), NULL, 16);
}

/* Tools spell these fields, and read these numbers, alike for both drivers. */
TEST(what_the_in_tree_driver_has_too_reads_the_same)
{
	glob_t theirs = list("/sys/bus/event_source/devices/armv[89]_*/{format/*,caps/*s*}");
	char ours[PATH_MAX], text[64];

	REQUIRE(!is_only_core_pmu(), "in-tree");
	ASSERT_LT(0, theirs.gl_pathc);
	for (size_t i = 0; i < theirs.gl_pathc; i++) {
		const char *path = theirs.gl_pathv[i];

		/* That driver may have a branch stack. */
		if (!strcmp(last_component(path), "branches"))
			continue;
		snprintf(ours, sizeof(ours), CHAINPMU_SYSFS_DIR "%s",
			 strchr(strstr(path, "/armv") + 1, '/'));
		snprintf(text, sizeof(text), "%.63s", read_text(path));
		EXPECT_STREQ(text, read_text(ours));
	}
}

TEST(slots_are_in_the_format_that_perf_reads)
{
	EXPECT_EQ(strlen("0x00000000"), strlen(read_text(CHAINPMU_SYSFS_DIR "/caps/slots")));
}

TEST(module_has_the_version_of_its_package)
{
	EXPECT_STREQ(PACKAGE_VERSION, read_text("/sys/module/" CHAINPMU_NAME "/version"));
}

TEST(every_listed_event_opens_on_some_cpu)
{
	glob_t events = list(EVENTS_DIR "*");

	EXPECT_EQ(CPU_CYCLES, event_number(EVENTS_DIR CHAINPMU_EVENT_NAME_PREFIX "cpu_cycles"));
	for (size_t i = 0; i < events.gl_pathc; i++) {
		struct perf_event_attr attr = user_event(event_number(events.gl_pathv[i]), false);
		int fd = -1;

		for (int cpu = 0; fd < 0 && cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++)
			fd = try_open(attr, THIS_TASK, cpu, NO_GROUP, 0);
		EXPECT_LE(0, fd)
			TH_LOG("%s", events.gl_pathv[i]);
		close(fd);
	}
}

TEST(no_other_pmu_has_one_of_our_event_names)
{
	glob_t events = list(EVENTS_DIR "*");
	char pattern[PATH_MAX];

	ASSERT_LT(0, events.gl_pathc);
	for (size_t i = 0; i < events.gl_pathc; i++) {
		snprintf(pattern, sizeof(pattern), "/sys/bus/event_source/devices/*/events/%s",
			 last_component(events.gl_pathv[i]));
		EXPECT_EQ(1, list(pattern).gl_pathc)
			TH_LOG("%s", pattern);
	}
}

TEST(we_list_what_the_in_tree_driver_lists)
{
	glob_t theirs = list("/sys/bus/event_source/devices/armv[89]_*/events/*");
	char ours[PATH_MAX];

	REQUIRE(!is_only_core_pmu(), "in-tree");
	ASSERT_LT(0, theirs.gl_pathc);
	for (size_t i = 0; i < theirs.gl_pathc; i++) {
		unsigned long number = event_number(theirs.gl_pathv[i]);

		/* Older kernels list SW_INCR, which user space cannot raise. */
		if (!number)
			continue;
		snprintf(ours, sizeof(ours), EVENTS_DIR CHAINPMU_EVENT_NAME_PREFIX "%s",
			 last_component(theirs.gl_pathv[i]));
		EXPECT_EQ(number, event_number(ours));
	}
}

/* No PMCEID bit stands for this event, and only Cortex-A53 and A35 have it as 0xc2. */
TEST(cache_event_of_one_family_is_listed_and_opens)
{
	const char *file = EVENTS_DIR CHAINPMU_EVENT_NAME_PREFIX "l1_dcache_prefetch_misses";
	const char *types = read_text(CHAINPMU_SYSFS_DIR "/caps/core_types");
	bool is_due = !strcmp(types, "0x41d03") || !strcmp(types, "0x41d04");
	struct perf_event_attr attr = raw_user_event(PERF_COUNT_HW_CACHE_L1D |
						     PERF_COUNT_HW_CACHE_OP_PREFETCH << 8 |
						     PERF_COUNT_HW_CACHE_RESULT_MISS << 16);
	struct counter_view counters[MAX_COUNTERS];
	int cpu = stay_on_this_cpu();

	/* The list is of the cores that were online at load: load_test.sh knows which those are. */
	REQUIRE(strlen(types) == strlen("0x41d03"), "one-core-type");
	ASSERT_EQ(is_due, exists(file) && event_number(file) == 0xc2);
	if (!is_due)
		return;

	attr.type = PERF_TYPE_HW_CACHE;
	if (!takes_generic_events())
		attr = user_event(event_number(file), false);
	control(open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP), PERF_EVENT_IOC_ENABLE);
	view_counters(cpu, counters);
	ASSERT_LE(0, find_role(counters, "widened"));
	EXPECT_EQ(0xc2, counters[find_role(counters, "widened")].type & 0xffff);
}

TEST(we_pose_as_a_core_pmu_only_if_we_are_alone)
{
	size_t core_pmus = list("/sys/bus/event_source/devices/armv[89]_*/cpus").gl_pathc;
	char online[256];

	EXPECT_EQ(core_pmus == 0, is_only_core_pmu());
	EXPECT_EQ(is_only_core_pmu(), exists(EVENTS_DIR "cpu_cycles"));
	ASSERT_EQ(is_only_core_pmu(), exists(CHAINPMU_SYSFS_DIR "/cpus"));

	if (is_only_core_pmu()) {
		snprintf(online, sizeof(online), "%.255s",
			 read_text("/sys/devices/system/cpu/online"));
		EXPECT_STREQ(online, read_text(CHAINPMU_SYSFS_DIR "/cpus"));
	}
}

TEST(caps_describe_this_cpu)
{
	int cpu = stay_on_this_cpu();
	char path[PATH_MAX], core_type[16];
	unsigned long long midr;

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/regs/identification/midr_el1",
		 cpu);
	midr = read_number(path);
	snprintf(core_type, sizeof(core_type), "0x%02llx%03llx", midr >> 24, midr >> 4 & 0xfff);
	EXPECT_NE(NULL, strstr(read_text(CHAINPMU_SYSFS_DIR "/caps/core_types"), core_type));

	EXPECT_LT(0, CAP("counters"));
	EXPECT_LE(CAP("counters"),
		  counters_held_by(cpu, "free") + counters_held_by(cpu, "in-tree"));
	EXPECT_LE(cycle_counter_is_free(cpu), CAP("cycle_counter"));
	EXPECT_EQ(CAP("pmu_version") >= 6 ? 64 : 32, CAP("counter_width"));
	EXPECT_EQ(view_sampling(cpu).by_overflow || view_sampling(cpu).by_in_tree,
		  CAP("interrupt"));
	EXPECT_STREQ("0", read_text(CHAINPMU_SYSFS_DIR "/caps/branches"));
}

TEST(a_standard_reader_is_shown_a_counter_only_with_its_width)
{
	struct perf_event_attr attr = user_event(INST_RETIRED, false);
	struct perf_event_mmap_page *page;
	__u64 expected;
	int fd;

	EXPECT_EQ(has_direct_reads(), exists(USER_ACCESS));
	REQUIRE(has_direct_reads(), "direct-reads");
	override_text(USER_ACCESS, "1");

	/* Either way, a program that asks for them can count. */
	CHAINPMU_SET(&attr, CHAINPMU_RDPMC, 1);
	fd = open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP);
	page = map_event(fd, 0);
	expected = count_loop(100);
	EXPECT_TRUE(count_is(expected, read_count(fd)));

	control(fd, PERF_EVENT_IOC_ENABLE);
	EXPECT_EQ(page->cap_user_rdpmc && page->pmc_width, page->index != 0);
	restore_settings();
}

TEST_HARNESS_MAIN
