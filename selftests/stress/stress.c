// SPDX-License-Identifier: GPL-2.0

#include <sys/mman.h>

#include "stress.h"

int nr_cpus;
static bool counters_are_jumpy;

static struct {
	atomic_uint silent_polls, jumps;
} *shared;

void prepare_scenarios(bool jumpy)
{
	counters_are_jumpy = jumpy;
	nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	if (nr_cpus > MAX_CPUS)
		fail("a board has %d CPUs at most", MAX_CPUS);
	shared = shared_memory(sizeof(*shared));
}

bool counters_may_jump(void)
{
	return counters_are_jumpy;
}

unsigned int note_silence(void)
{
	return shared->silent_polls++;
}

unsigned int take_jumps(void)
{
	return atomic_exchange(&shared->jumps, 0);
}

void heartbeat(void)
{
	shared->silent_polls = 0;
}

void count_jumped(const char *how, __u64 from, __u64 to)
{
	if (!counters_are_jumpy)
		fail("%s from %llu to %llu", how, from, to);
	shared->jumps++;
}

void expect_no_step_back(const char *how, __u64 from, __u64 to)
{
	if ((__s64)(to - from) < 0)
		count_jumped(how, from, to);
}

void *shared_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		fail_with_errno("mapping shared memory");
	return memory;
}
