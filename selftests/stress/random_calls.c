// SPDX-License-Identifier: GPL-2.0
/* Random system calls on the PMU's events: most of them plausible, half of them unprivileged. */

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>

#include "roles.h"
#include "scenarios.h"
#include "stress.h"
#include "watch.h"

#define CALLERS		4
#define NOBODY		65534

static struct slot {
	bool is_open;
	bool overwrites;	/* its ring, or one that it shares, cannot be followed */
	int fd, cpu;
	pid_t pid;
	struct perf_event_attr attr;
	struct perf_event_mmap_page *ring;
	__u64 count;
} slots[24];

enum call { OPEN, IOCTL, MMAP, CLOSE, NR_CALLS };

static struct tally {
	atomic_uint made[NR_CALLS], succeeded[NR_CALLS], samples;
} *tally;

static unsigned int calls_made, our_type, core_type;
static bool privileged;
static int cgroup, home_cpu;

static bool record(enum call call, bool succeeded)
{
	calls_made++;
	tally->made[call]++;
	tally->succeeded[call] += succeeded;
	return succeeded;
}

static struct slot *any_slot(void)
{
	return &slots[below(COUNT_OF(slots))];
}

/* An emulator is slow to interrupt another CPU. */
static int any_cpu(void)
{
	return one_in(16) ? (int)below(nr_cpus) : home_cpu;
}

static __u64 any_period(void)
{
	return ONE_OF(1, 1, 2, 1000, 100000, 10000000, WRAP / 2, WRAP - 1, WRAP, WRAP + 1,
		      ~0ULL >> 1, ~0ULL, random());
}

static void choose_sampling(struct perf_event_attr *attr)
{
	attr->freq = one_in(4);
	attr->sample_period = attr->freq ? ONE_OF(1, 1000, 100000, 100001) : any_period();
	attr->sample_type = random() & random() & (PERF_SAMPLE_BRANCH_STACK - 1);
	if (one_in(4))
		attr->sample_type |= 1ULL << below(25);
	attr->sample_regs_user = ONE_OF(1, WRAP * 2 - 1);
	attr->sample_regs_intr = ONE_OF(1, WRAP * 2 - 1);
	attr->sample_stack_user = ONE_OF(0, 64, 4096);
	attr->branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	attr->wakeup_events = below(3);
	attr->precise_ip = one_in(16) ? below(4) : 0;
	attr->write_backward = one_in(16);
	attr->remove_on_exec = one_in(32);
	attr->sigtrap = attr->remove_on_exec;
}

static void choose_our_event(struct perf_event_attr *attr)
{
	bool rdpmc = one_in(4);

	attr->type = our_type;
	attr->config = one_in(4) ? ONE_OF(0, INST_RETIRED, CHAIN, below(0x40), below(0x10000)) :
				   CPU_CYCLES;
	CHAINPMU_SET(attr, CHAINPMU_LONG, one_in(2));
	CHAINPMU_SET(attr, CHAINPMU_RDPMC, rdpmc);
	CHAINPMU_SET(attr, CHAINPMU_RDPMC_PAIRS, one_in(rdpmc ? 2 : 64));
	CHAINPMU_SET(attr, CHAINPMU_PMCCNTR, one_in(attr->pinned ? 2 : 64));
	CHAINPMU_SET(attr, CHAINPMU_THRESHOLD, one_in(64));
	if (one_in(8))
		CHAINPMU_SET(attr, CHAINPMU_CORE_TYPE, ONE_OF(core_type, core_type, random()));
	if (one_in(3))
		choose_sampling(attr);

	if (one_in(8)) {
		/* The flags are the word after read_format. */
		__u64 *words[] = { &attr->config, &attr->config1, &attr->config2,
				   &attr->read_format + 1 };

		*words[below(COUNT_OF(words))] ^= 1ULL << below(64);
	}
}

/* Other PMUs' events only count: they are here to mix with ours. */
static struct perf_event_attr choose_event(void)
{
	struct perf_event_attr attr = raw_user_event(CPU_CYCLES);

	attr.disabled = one_in(3);
	attr.inherit = one_in(6);
	attr.pinned = one_in(12);
	attr.exclusive = one_in(32);
	attr.exclude_user = one_in(8);
	attr.exclude_kernel = privileged ? one_in(2) : !one_in(16);
	attr.exclude_hv = one_in(2);
	attr.exclude_guest = one_in(2);
	attr.exclude_host = one_in(16);
	attr.read_format = below(PERF_FORMAT_GROUP * 2);

	if (one_in(8)) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = ONE_OF(PERF_COUNT_SW_PAGE_FAULTS, PERF_COUNT_SW_CONTEXT_SWITCHES,
				     PERF_COUNT_SW_DUMMY);
	} else if (one_in(12)) {
		attr.type = ONE_OF(PERF_TYPE_HARDWARE, PERF_TYPE_HW_CACHE, PERF_TYPE_RAW);
		attr.config = ONE_OF(0, CPU_CYCLES, below(16), (__u64)our_type << 32);
	} else {
		choose_our_event(&attr);
	}
	return attr;
}

static void open_slot(struct slot *slot)
{
	struct slot *leader = any_slot();
	bool joins = leader->is_open && one_in(2);
	unsigned long flags = one_in(32) ? below(4) : 0;

	slot->attr = choose_event();
	slot->pid = one_in(privileged ? 3 : 32) ? ANY_TASK : THIS_TASK;
	slot->cpu = slot->pid == ANY_TASK || one_in(4) ? any_cpu() : ANY_CPU;
	if (one_in(64))
		slot->cpu = ONE_OF(-2, ANY_CPU, nr_cpus, 1 << 20);
	if (joins && !one_in(16)) {
		slot->pid = leader->pid;
		slot->cpu = leader->cpu;
		slot->attr.inherit = leader->attr.inherit;
	}
	if (slot->pid == ANY_TASK && one_in(8))
		flags |= PERF_FLAG_PID_CGROUP;

	slot->fd = try_open(slot->attr, flags & PERF_FLAG_PID_CGROUP ? cgroup : slot->pid,
			    slot->cpu, joins ? leader->fd : NO_GROUP, flags);
	slot->is_open = record(OPEN, slot->fd >= 0);
	slot->overwrites = slot->attr.write_backward || flags & PERF_FLAG_FD_OUTPUT || one_in(4);
	slot->count = 0;
	if (slot->is_open && !privileged && (slot->pid == ANY_TASK || !slot->attr.exclude_kernel))
		fail("an unprivileged task may count more than its own user mode");
}

static void control_slot(struct slot *slot)
{
	unsigned long argument = one_in(4) ? PERF_IOC_FLAG_GROUP : 0;
	unsigned long request = ONE_OF(PERF_EVENT_IOC_ENABLE, PERF_EVENT_IOC_ENABLE,
				       PERF_EVENT_IOC_DISABLE, PERF_EVENT_IOC_RESET,
				       PERF_EVENT_IOC_REFRESH, PERF_EVENT_IOC_PERIOD,
				       PERF_EVENT_IOC_SET_OUTPUT, PERF_EVENT_IOC_PAUSE_OUTPUT,
				       PERF_EVENT_IOC_ID, PERF_EVENT_IOC_MODIFY_ATTRIBUTES,
				       PERF_EVENT_IOC_SET_FILTER, _IO('$', 16 + below(16)));
	struct perf_event_attr attr = slot->attr;
	__u64 value = one_in(16) ? 0 : any_period();

	switch (request) {
	case PERF_EVENT_IOC_RESET:
		for (size_t i = 0; i < COUNT_OF(slots); i++) {
			if (&slots[i] == slot || argument)
				slots[i].count = 0;
		}
		break;
	case PERF_EVENT_IOC_REFRESH:
		argument = ONE_OF(0, 1, 2, 1000, -1);
		break;
	case PERF_EVENT_IOC_SET_OUTPUT:
		argument = one_in(8) ? -1 : any_slot()->fd;
		break;
	case PERF_EVENT_IOC_PERIOD:
	case PERF_EVENT_IOC_ID:
		argument = (unsigned long)&value;
		break;
	case PERF_EVENT_IOC_MODIFY_ATTRIBUTES:
		argument = (unsigned long)&attr;
		break;
	case PERF_EVENT_IOC_SET_FILTER:
		argument = (unsigned long)"filter 0x1000/0x1000";
		break;
	}
	if (record(IOCTL, !ioctl(slot->fd, request, argument)) &&
	    request == PERF_EVENT_IOC_SET_OUTPUT)
		slot->overwrites = true;
}

static void unmap_slot(struct slot *slot)
{
	if (!slot->overwrites)
		tally->samples += drain(slot->ring, false);
	unmap_ring(slot->ring);
	slot->ring = NULL;
}

static void map_slot(struct slot *slot)
{
	slot->ring = try_map_ring(slot->fd, ONE_OF(0, 1, 1, 2, 3), !slot->overwrites);
	record(MMAP, slot->ring);
}

static void read_slot(struct slot *slot)
{
	__u64 values[128];

	if (read(slot->fd, values, sizeof(values)) <= 0 ||
	    slot->attr.read_format & PERF_FORMAT_GROUP)
		return;
	expect_no_step_back("a count went back", slot->count, values[0]);
	slot->count = values[0];
}

static void fork_briefly(void)
{
	pid_t child = fork();

	if (!child) {
		spin(1000);
		_exit(EXIT_SUCCESS);
	}
	/* A kernel may refuse to copy a group that has changed under it. */
	if (child > 0)
		reap(child);
}

static void make_a_call(void)
{
	struct slot *slot = any_slot();
	unsigned int choice = below(100);

	if (slot->ring && (!slot->is_open || choice < 4)) {
		unmap_slot(slot);
	} else if (!slot->is_open) {
		open_slot(slot);
		if (slot->is_open && slot->attr.sample_period && one_in(2))
			map_slot(slot);
	} else if (choice < 4) {
		map_slot(slot);
	} else if (choice < 16) {
		record(CLOSE, !close(slot->fd));
		slot->is_open = false;
	} else if (choice < 80) {
		control_slot(slot);
	} else {
		read_slot(slot);
	}

	if (one_in(20))
		spin(200);
	if (one_in(500)) {
		fidget();
		move_to_cpu(home_cpu);
	}
	if (one_in(500))
		prctl(ONE_OF(PR_TASK_PERF_EVENTS_ENABLE, PR_TASK_PERF_EVENTS_DISABLE));
	if (one_in(4000))
		fork_briefly();
}

static void call_at_random(unsigned int calls)
{
	if (!privileged && (setgid(NOBODY) || setuid(NOBODY) || prctl(PR_SET_DUMPABLE, 1)))
		fail_with_errno("giving up privileges");
	signal(SIGTRAP, SIG_IGN);
	move_to_cpu(home_cpu);

	while (calls_made < calls) {
		make_a_call();
		if (calls_made % 64 == 0)
			heartbeat();
	}
	exit(EXIT_SUCCESS);
}

void stress_random_calls(unsigned int calls)
{
	static const char * const names[] = { "opens", "ioctls", "mmaps", "closes" };
	pid_t callers[CALLERS];

	override_text("/proc/sys/kernel/perf_event_paranoid", "2");
	if (has_direct_reads())
		set_user_access(true);
	our_type = any_counter().type;
	core_type = view_cpu(0).core_type;
	cgroup = open("/sys/fs/cgroup", O_RDONLY);
	tally = shared_memory(sizeof(*tally));

	for (int i = 0; i < CALLERS; i++) {
		unsigned int seed = random();

		privileged = i % 2;
		home_cpu = i % nr_cpus;
		callers[i] = fork();
		if (!callers[i]) {
			srandom(seed);
			call_at_random((calls + CALLERS - 1) / CALLERS);
		}
	}
	for (int i = 0; i < CALLERS; i++)
		reap(callers[i]);

	for (enum call call = 0; call < NR_CALLS; call++) {
		printf("# %u of %u %s succeeded\n", tally->succeeded[call], tally->made[call],
		       names[call]);
		if (tally->succeeded[call] <= tally->made[call] / 10)
			fail("too few to have tested the module");
	}
	printf("# %u samples\n", tally->samples);
}
