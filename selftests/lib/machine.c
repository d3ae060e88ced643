// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"

#define DEBUGFS_DIR	"/sys/kernel/debug/" CHAINPMU_NAME

void move_to_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(EXIT_FAILURE, "moving to CPU%d", cpu);
}

int stay_on_this_cpu(void)
{
	int cpu = sched_getcpu();

	move_to_cpu(cpu);
	return cpu;
}

long context_switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

/* The first state is WFI. An attempt that firmware rejects resets the PMU too. */
unsigned long long power_downs(int cpu)
{
	unsigned long long total = 0;
	glob_t states = { 0 };
	char pattern[128];

	snprintf(pattern, sizeof(pattern),
		 "/sys/devices/system/cpu/cpu%d/cpuidle/state[1-9]/{usage,rejected}", cpu);
	glob(pattern, GLOB_BRACE, NULL, &states);
	for (size_t i = 0; i < states.gl_pathc; i++)
		total += read_number(states.gl_pathv[i]);
	globfree(&states);
	return total;
}

__u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

unsigned int counters_per_event(bool is_long)
{
	return is_long && CAP("chaining") ? 2 : 1;
}

bool is_only_core_pmu(void)
{
	return !strcmp(read_text(CHAINPMU_SYSFS_DIR "/caps/ownership"), "owner");
}

bool takes_generic_events(void)
{
	return strcmp(read_text(CHAINPMU_SYSFS_DIR "/caps/ownership"), "shared");
}

/* @list is like "0-3,6". */
static bool lists_cpu(const char *list, int cpu)
{
	char *end;

	for (;; list = end + 1) {
		long first = strtol(list, &end, 10);
		long last = *end == '-' ? strtol(end + 1, &end, 10) : first;

		if (first <= cpu && cpu <= last)
			return true;
		if (*end != ',')
			return false;
	}
}

bool cpu_is_online(int cpu)
{
	return lists_cpu(read_text("/sys/devices/system/cpu/online"), cpu);
}

struct perf_event_attr in_tree_event(unsigned int event, int cpu)
{
	struct perf_event_attr attr = raw_user_event(event);
	glob_t lists = { 0 };

	glob("/sys/bus/event_source/devices/armv[89]_*/cpus", 0, NULL, &lists);
	for (size_t i = 0; i < lists.gl_pathc; i++) {
		char *path = lists.gl_pathv[i];

		if (cpu == ANY_CPU || lists_cpu(read_text(path), cpu)) {
			memcpy(strrchr(path, '/'), "/type", sizeof("/type"));
			attr.type = read_number(path);
			globfree(&lists);
			return attr;
		}
	}
	errx(EXIT_FAILURE, "the in-tree driver does not have CPU%d", cpu);
}

bool has_direct_reads(void)
{
	return exists(CHAINPMU_SYSFS_DIR "/caps/direct_reads");
}

bool has_standard_reads(void)
{
	struct perf_event_attr attr = user_event(INST_RETIRED, false);
	struct perf_event_mmap_page *page;
	bool has_width;
	int fd;

	/* The kernel tells this from the event alone, whatever the switch says. */
	CHAINPMU_SET(&attr, CHAINPMU_RDPMC, 1);
	fd = open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP);
	page = map_event(fd, 0);
	has_width = page->cap_user_rdpmc;
	munmap(page, getpagesize());
	close(fd);
	return has_width;
}

bool is_known_board(void)
{
	const char *features = getenv("BOARD_HAS");

	return features && *features;
}

bool board_has(const char *feature)
{
	char features[1024], word[64];

	snprintf(features, sizeof(features), " %s ", getenv("BOARD_HAS") ?: "");
	snprintf(word, sizeof(word), " %s ", feature);
	return strstr(features, word);
}

/* Returns what follows the CPU's number in its row, valid until the next call. */
static const char *row_of_cpu(const char *path, int cpu)
{
	FILE *file = open_file(path, "r");
	static char line[128];
	char *rest;

	while (fgets(line, sizeof(line), file)) {
		if (strtol(line, &rest, 10) == cpu && rest != line) {
			fclose(file);
			return rest;
		}
	}
	errx(EXIT_FAILURE, "%s does not show CPU%d", path, cpu);
}

struct cpu_view view_cpu(int cpu)
{
	const char *row = row_of_cpu(DEBUGFS_DIR "/cpus", cpu);
	char ownership[16], timer[16];
	struct cpu_view view;

	if (sscanf(row, "%x %15s %15s", &view.core_type, ownership, timer) != 3)
		errx(EXIT_FAILURE, "cannot read the row %s", row);
	view.shared = !strcmp(ownership, "shared");
	view.timer_armed = !strcmp(timer, "armed");
	return view;
}

struct sampling_view view_sampling(int cpu)
{
	const char *row = row_of_cpu(DEBUGFS_DIR "/sampling", cpu);
	struct sampling_view view;
	char source[16], timer[16];

	if (sscanf(row, "%15s %15s %lu %lu", source, timer, &view.interrupts, &view.rests) != 4)
		errx(EXIT_FAILURE, "cannot read the row %s", row);
	view.by_overflow = !strcmp(source, "overflow");
	view.by_in_tree = !strcmp(source, "in-tree");
	view.timer_armed = !strcmp(timer, "armed");
	return view;
}

void view_counters(int cpu, struct counter_view counters[MAX_COUNTERS])
{
	FILE *file = open_file(DEBUGFS_DIR "/counters", "r");
	struct counter_view row;
	unsigned int index, rows = 0;
	char line[128];
	int id;

	memset(counters, 0, MAX_COUNTERS * sizeof(*counters));
	while (fgets(line, sizeof(line), file)) {
		if (sscanf(line, "%d %u %15s %15s %d %llx %llx", &id, &index, row.holder,
			   row.role, &row.pid, &row.type, &row.value) == 7 && id == cpu) {
			counters[index] = row;
			rows++;
		}
	}
	fclose(file);
	/* Or whatever a test expects of each counter would hold. */
	if (!rows)
		errx(EXIT_FAILURE, "debugfs shows no counter of CPU%d", cpu);
}

int find_role(const struct counter_view counters[MAX_COUNTERS], const char *role)
{
	for (int index = 0; index < MAX_COUNTERS; index++) {
		if (!strcmp(counters[index].role, role))
			return index;
	}
	return -1;
}

unsigned int counters_held_by(int cpu, const char *holder)
{
	struct counter_view counters[MAX_COUNTERS];
	unsigned int count = 0;

	view_counters(cpu, counters);
	for (int index = 0; index < CYCLE_COUNTER; index++)
		count += !strcmp(counters[index].holder, holder);
	return count;
}

unsigned int events_that_fit(int cpu, bool is_long)
{
	return counters_held_by(cpu, "free") / counters_per_event(is_long);
}

bool cycle_counter_is_free(int cpu)
{
	struct counter_view counters[MAX_COUNTERS];

	view_counters(cpu, counters);
	return !strcmp(counters[CYCLE_COUNTER].holder, "free");
}
