// SPDX-License-Identifier: GPL-2.0

#include <fcntl.h>
#include <glob.h>
#include <setjmp.h>
#include <signal.h>

#include "program.h"
#include "reader.h"
#include "roles.h"
#include "stress.h"
#include "watch.h"

#define MAX_GROUP	3
#define STEPS		6

struct group {
	struct watch members[MAX_GROUP];
	unsigned int size;
};

/* The group may be empty, if its CPU is offline. Some members are software events. */
static struct group open_group(struct perf_event_attr leader, pid_t pid, int cpu)
{
	unsigned int wanted = 1 + below(MAX_GROUP);
	struct perf_event_attr attr = leader;
	struct group group = { .size = 0 };

	while (group.size < wanted) {
		int fd = try_open(attr, pid, cpu, group.size ? group.members[0].fd : NO_GROUP, 0);

		/* A leader whose CPU has been offline takes no more members. */
		if (cpu != ANY_CPU && (fd == -ENODEV || (group.size && fd == -EINVAL)))
			break;
		/* The kernel lowers its limit when the in-tree driver's interrupts are slow. */
		if (fd == -EINVAL && attr.freq && attr.sample_freq > read_number(MAX_SAMPLE_RATE))
			break;
		if (fd < 0)
			fail("opening member %u of a group: %s", group.size, strerror(-fd));
		group.members[group.size++] = watch(fd);

		attr = one_in(4) ? software_event(PERF_COUNT_SW_PAGE_FAULTS) : any_counter();
		attr.inherit = leader.inherit;
	}
	return group;
}

/* Returns whether the leader has counted. */
static bool check_group(struct group *group)
{
	for (unsigned int i = 1; i < group->size; i++)
		advance(&group->members[i]);
	return group->size && advance(&group->members[0]);
}

/* From either end, so that members sometimes outlive their leader. */
static void close_group(struct group *group)
{
	bool leader_first = one_in(2);

	for (unsigned int i = 0; i < group->size; i++)
		close(group->members[leader_first ? i : group->size - 1 - i].fd);
}

static void count_own_task(void)
{
	static struct watch lifelong;
	struct group group;

	if (!lifelong.fd)
		lifelong = watch(open_event(any_counter(), THIS_TASK, ANY_CPU, NO_GROUP));
	group = open_group(any_counter(), THIS_TASK, ANY_CPU);

	for (int step = 0; step < STEPS; step++) {
		if (one_in(4)) {
			control(group.members[0].fd, PERF_EVENT_IOC_DISABLE);
			control(group.members[0].fd, PERF_EVENT_IOC_ENABLE);
		}
		fidget();
		check_group(&group);
		achieved(!!advance(&lifelong));
	}
	close_group(&group);
}

static void count_a_cpu(void)
{
	struct group group = open_group(unfiltered(any_counter()), ANY_TASK, below(nr_cpus));

	for (int step = 0; step < STEPS; step++) {
		usleep(below(20000));
		achieved(check_group(&group));
	}
	close_group(&group);
}

/* Some children are still at work when their events are taken away. */
static void count_children(void)
{
	struct perf_event_attr attr = one_in(2) ? any_counter() : sampling(any_counter());
	struct group group;
	pid_t children[2];

	attr.inherit = 1;
	group = open_group(attr, THIS_TASK, ANY_CPU);
	for (size_t i = 0; i < COUNT_OF(children); i++) {
		children[i] = fork();
		if (!children[i]) {
			fidget();
			fidget();
			_exit(EXIT_SUCCESS);
		}
		fidget();
		check_group(&group);
	}

	reap(children[0]);
	achieved(check_group(&group));
	close_group(&group);
	reap(children[1]);
}

/* What the driver may refuse here is for the selftests to say. */
static void meddle_with_sampling(int fd)
{
	__u64 period = bearable(ONE_OF(1, 100, 50000, 1000000, WRAP - 1, WRAP * 3));

	switch (below(8)) {
	case 0:
		ioctl(fd, PERF_EVENT_IOC_PERIOD, &period);
		break;
	case 1:
		ioctl(fd, PERF_EVENT_IOC_REFRESH, 1 + below(3));
		break;
	case 2:
		control(fd, PERF_EVENT_IOC_DISABLE);
		control(fd, PERF_EVENT_IOC_ENABLE);
		break;
	}
}

static void sample(pid_t pid, int cpu)
{
	struct perf_event_attr attr = sampling(any_counter()), second = sampling(any_counter());
	struct perf_event_mmap_page *ring;
	struct group group;
	int lodger = -1;
	bool user_only;

	attr.sample_type |= ONE_OF(0, PERF_SAMPLE_READ);
	group = open_group(attr, pid, cpu);
	if (!group.size)
		return;
	ring = map_ring(group.members[0].fd, ONE_OF(1, 4));

	if (one_in(4))
		lodger = try_open(second, pid, cpu, NO_GROUP, 0);
	if (lodger >= 0 && ioctl(lodger, PERF_EVENT_IOC_SET_OUTPUT, group.members[0].fd))
		fail_with_errno("sharing a ring buffer");
	/* The in-tree driver lets a sample skid into the kernel. */
	user_only = !in_tree_samples && attr.exclude_kernel &&
		    (lodger < 0 || second.exclude_kernel);

	for (int step = 0; step < STEPS; step++) {
		fidget();
		achieved(drain(ring, user_only));
		check_group(&group);
		meddle_with_sampling(group.members[0].fd);
	}

	/* The mapping keeps the leader sampling. */
	close_group(&group);
	unmap_ring(ring);
	if (lodger >= 0)
		close(lodger);
}

static void sample_own_task(void)
{
	sample(THIS_TASK, ANY_CPU);
}

static void sample_a_cpu(void)
{
	sample(ANY_TASK, below(nr_cpus));
}

static void sample_with_a_program(void)
{
	struct perf_event_attr attr = sampling(any_counter());
	struct watch sampler = watch(open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP));
	int map = attach_program(sampler.fd, one_in(2));

	for (int step = 0; step < STEPS; step++) {
		fidget();
		advance(&sampler);
		meddle_with_sampling(sampler.fd);
	}
	achieved(read_tally(map).runs);
	close(sampler.fd);
	close(map);
}

/* The module takes over some of these as they open. */
static void count_generic_events(void)
{
	struct perf_event_attr attr = unfiltered(raw_user_event(CPU_CYCLES));
	struct group group;

	if (one_in(2)) {
		attr.type = PERF_TYPE_HARDWARE;
		attr.config = PERF_COUNT_HW_CPU_CYCLES;
	}
	attr.disabled = 0;
	group = open_group(one_in(2) ? attr : sampling(attr), THIS_TASK, ANY_CPU);
	for (int step = 0; step < STEPS; step++) {
		fidget();
		achieved(check_group(&group));
	}
	close_group(&group);
}

/* Goes up before the switch is turned off, and after it is turned on: so it is even while on. */
static struct {
	atomic_uint epoch;
} *user_access;
static sigjmp_buf on_trap;

void set_user_access(bool allowed)
{
	if (!user_access) {
		user_access = shared_memory(sizeof(*user_access));
		user_access->epoch = 1;
	}
	if (!allowed)
		user_access->epoch |= 1;
	write_text(USER_ACCESS, allowed ? "1" : "0");
	if (allowed)
		user_access->epoch += user_access->epoch & 1;
}

static void trapped(int signal)
{
	siglongjmp(on_trap, 1);
}

static void read_between_system_calls(struct reader *reader, struct watch *counter)
{
	unsigned int reads = 0;
	__u64 floor, count;

	advance(counter);
	floor = counter->last.count;
	while (reads < 2000 && chainpmu_read_directly(reader->page, &reader->last, &count)) {
		expect_no_step_back("a direct read went back", floor, count);
		floor = count;
		reads++;
	}

	advance(counter);
	expect_no_step_back("read() went back after a direct read", floor, counter->last.count);
	achieved(reads);
}

static void read_unless_switched_off(struct reader *reader, struct watch *counter)
{
	unsigned int epoch = user_access->epoch;
	long switches = context_switches();

	/* A context switch brings the page and the access up to date. */
	while (context_switches() == switches)
		usleep(1000);

	if (!sigsetjmp(on_trap, 1))
		read_between_system_calls(reader, counter);
	else if (epoch % 2 == 0 && epoch == user_access->epoch)
		fail("a direct read trapped although the switch stayed on");
}

static void read_own_counter(void)
{
	struct watch counter = watch(open_event(readable(any_counter()), THIS_TASK, ANY_CPU,
						NO_GROUP));
	struct reader reader = { .fd = counter.fd, .page = map_event(counter.fd, 0) };

	signal(SIGILL, trapped);
	for (int step = 0; step < STEPS; step++) {
		fidget();
		read_unless_switched_off(&reader, &counter);
	}
	unmap_ring(reader.page);
	close(reader.fd);
}

/* It traps while the switch is off, and for good if pinned events have had every counter. */
static void watch_own_cycles(void)
{
	static __u64 floor;

	if (sigsetjmp(on_trap, 1))
		return;

	floor = 0;
	for (int step = 0; step < STEPS; step++) {
		__u64 cycles;

		fidget();
		cycles = read_pmccntr();
		expect_no_step_back("PMCCNTR went back", floor, cycles);
		achieved(cycles > floor);
		floor = cycles;
	}
}

/* As under "chainpmu run". */
static void read_pmccntr_in_two_tasks(void)
{
	int fd = open_event(own_cycles(), THIS_TASK, ANY_CPU, NO_GROUP);
	pid_t child;

	signal(SIGILL, trapped);
	child = fork();
	watch_own_cycles();
	if (!child)
		_exit(EXIT_SUCCESS);
	close(fd);
	reap(child);
}

static void try_reading_without_an_event(void)
{
	fidget();
	if (!reading_a_counter_traps())
		fail("a task without events can read the counters");
	achieved(1);
}

/* The files may go at any moment. */
static void read_a_file(void)
{
	glob_t files = { 0 };
	char text[4096];
	int fd = -1;

	if (!glob(one_in(2) ? "/sys/kernel/debug/" CHAINPMU_NAME "/*" :
		  CHAINPMU_SYSFS_DIR "/{cpus,caps/*,events/*cycles}", GLOB_BRACE, NULL, &files))
		fd = open(files.gl_pathv[below(files.gl_pathc)], O_RDONLY);
	globfree(&files);

	usleep(below(20000));
	if (fd >= 0) {
		achieved(read(fd, text, sizeof(text)) > 0);
		close(fd);
	}
}

static const struct role task_counter = { "task counts", count_own_task };
static const struct role parent = { "inherited counts", count_children };
static const struct role task_sampler = { "task samples", sample_own_task };
static const struct role profiler = { "runs of a program", sample_with_a_program };
static const struct role generic_counter = { "generic counts", count_generic_events };
static const struct role bare_reader = { "reads of PMCCNTR", read_pmccntr_in_two_tasks };
const struct role cpu_counter = { "CPU counts", count_a_cpu };
const struct role cpu_sampler = { "CPU samples", sample_a_cpu };
const struct role direct_reader = { "direct reads", read_own_counter };
const struct role bystander = { "refused reads", try_reading_without_an_event };
const struct role inspector = { "files", read_a_file };

void hire_users(void)
{
	hire(&task_counter);
	hire(&cpu_counter);
	hire(&parent);
	hire(&task_sampler);
	hire(&cpu_sampler);
	hire(&inspector);
	if (kernel_has_bpf())
		hire(&profiler);
	if (CAP("take_over"))
		hire(&generic_counter);
	if (has_direct_reads()) {
		set_user_access(true);
		hire(&direct_reader);
		hire(&bare_reader);
		hire(&bystander);
	}
	await_crew();
}
