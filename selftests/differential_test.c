// SPDX-License-Identifier: GPL-2.0
/*
 * Tasks run steps of known cost under random mixes of both drivers' events, and enable, reset and
 * read those events, fork, exec and migrate. Every reading with full coverage must equal the known
 * count. SEED chooses other mixes and steps. Nothing else may be using the event counters.
 */

#include <err.h>
#include <sched.h>

#include "chance.h"
#include "differential/trial.h"
#include "selftest.h"

#define DEFAULT_SEED	1
#define TIMEOUT_SECONDS	300
#define MAX_TASKS	2

FIXTURE(mixes) {
	unsigned int seed;
	struct conditions conditions;
	struct matches *matches;	/* shared with the tasks */
};

static unsigned int chosen_seed(void)
{
	const char *text = getenv("SEED") ?: "";

	if (strlen(text) > 9 || text[strspn(text, "0123456789")])
		errx(EXIT_FAILURE, "SEED must be a number of up to 9 digits, not '%s'", text);
	return *text ? atoi(text) : DEFAULT_SEED;
}

FIXTURE_SETUP(mixes)
{
	REQUIRE_COUNTERS(2);
	self->seed = chosen_seed();
	self->matches = mmap(NULL, sizeof(*self->matches), PROT_READ | PROT_WRITE,
			     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, self->matches);
}

FIXTURE_TEARDOWN(mixes)
{
	restore_settings();
}

/* A CPU-wide event has no known count, but keeps a counter while tasks come and go around it. */
static int open_cpu_wide_event(void)
{
	int cpu = sched_getcpu();
	struct perf_event_attr attr = user_event(INST_RETIRED, false);

	if (one_in(2) && view_cpu(cpu).shared)
		attr = in_tree_event(INST_RETIRED, cpu);
	attr.disabled = 0;
	return open_event(unfiltered(attr), ANY_TASK, cpu, NO_GROUP);
}

static pid_t start_trial(FIXTURE_DATA(mixes) * self)
{
	unsigned int seed = random();
	pid_t task = fork();

	if (task < 0)
		err(EXIT_FAILURE, "fork");
	if (task)
		return task;
	srandom(seed);
	run_trial(&self->conditions, self->matches);
	_exit(EXIT_SUCCESS);
}

static void move_to_other_cpu(pid_t task, const int cpus[2])
{
	cpu_set_t set;

	run_alone_on(cpus, sched_getcpu() == cpus[0]);
	if (sched_getaffinity(0, sizeof(set), &set) || sched_setaffinity(task, sizeof(set), &set))
		err(EXIT_FAILURE, "moving a task");
}

/* Waits for the task to end, and moves it whenever it stops itself. */
static bool trial_passes(pid_t task, const int cpus[2])
{
	int status;

	for (;;) {
		if (waitpid(task, &status, WUNTRACED) != task)
			err(EXIT_FAILURE, "waiting for a task");
		if (!WIFSTOPPED(status))
			break;
		if (WSTOPSIG(status) == SIGSTOP && cpus[0] != cpus[1])
			move_to_other_cpu(task, cpus);
		kill(task, SIGCONT);
	}
	if (WIFSIGNALED(status))
		warnx("a task was killed: %s", strsignal(WTERMSIG(status)));
	return !status;
}

/* In a round, each of @nr_tasks runs a trial of its own, and they take turns on the CPU. */
static bool round_passes(FIXTURE_DATA(mixes) * self, unsigned int nr_tasks)
{
	struct conditions *conditions = &self->conditions;
	int cpu_wide = conditions->migration == STAYS && one_in(3) ? open_cpu_wide_event() : -1;
	pid_t tasks[MAX_TASKS];
	bool passes = true;

	conditions->room = counters_held_by(sched_getcpu(), "free");
	conditions->allows_direct_reads = !one_in(3) && has_direct_reads();
	if (has_direct_reads())
		override_text(USER_ACCESS, conditions->allows_direct_reads ? "1" : "0");

	for (unsigned int i = 0; i < nr_tasks; i++)
		tasks[i] = start_trial(self);
	for (unsigned int i = 0; i < nr_tasks; i++)
		passes &= trial_passes(tasks[i], conditions->cpus);
	if (cpu_wide >= 0)
		close(cpu_wide);
	return passes;
}

static void run_rounds(struct __test_metadata *_metadata, FIXTURE_DATA(mixes) * self,
		       unsigned int rounds, unsigned int nr_tasks)
{
	const struct matches *matches = self->matches;

	TH_LOG("SEED=%u", self->seed);
	/* glibc takes the seed 0 for 1. */
	srandom(self->seed + 1);
	for (unsigned int round = 0; round < rounds; round++) {
		ASSERT_TRUE(round_passes(self, nr_tasks))
			TH_LOG("round %u has failed with SEED=%u", round, self->seed);
	}

	TH_LOG("%u readings of chainpmu's events matched, %u of others, and %u direct reads",
	       matches->ours, matches->others, matches->direct_reads);
	TH_LOG("of the first: %u members, %u samplers; after reset %u, fork %u, exec %u, move %u",
	       matches->members, matches->samplers, matches->after_reset, matches->after_fork,
	       matches->after_exec, matches->after_migration);
}

/* The lower bounds on matches keep a driver that never gives full coverage from passing. */
#define EXPECT_MATCHES(least, matches)	EXPECT_LE(least, atomic_load(&(matches)))

TEST_F_TIMEOUT(mixes, two_tasks_on_one_cpu, TIMEOUT_SECONDS)
{
	stay_on_this_cpu();
	run_rounds(_metadata, self, 40, 2);

	EXPECT_MATCHES(300, self->matches->ours);
	EXPECT_MATCHES(100, self->matches->others);
	EXPECT_MATCHES(10, self->matches->members);
	EXPECT_MATCHES(10, self->matches->samplers);
	EXPECT_MATCHES(10, self->matches->after_reset);
	EXPECT_MATCHES(5, self->matches->after_fork);
	EXPECT_MATCHES(2, self->matches->after_exec);
	if (has_direct_reads())
		EXPECT_MATCHES(2, self->matches->direct_reads);
}

/*
 * An emulated CPU also counts the instructions of the others. So the task is stopped while both
 * are online, and never runs in user mode unless its CPU is the only one.
 */
TEST_F_TIMEOUT(mixes, moved_between_cpus_that_run_alone, TIMEOUT_SECONDS)
{
	REQUIRE_HOTPLUG(self->conditions.cpus);
	run_alone_on(self->conditions.cpus, 0);
	self->conditions.migration = IS_MOVED;
	run_rounds(_metadata, self, 16, 1);

	EXPECT_MATCHES(5, self->matches->after_migration);
}

/*
 * Here each CPU keeps its state while the task is away. On an emulated board a count is too high
 * if the idle CPU wakes meanwhile, so none may be too low, and many must be exact.
 */
TEST_F_TIMEOUT(mixes, moves_between_online_cpus, TIMEOUT_SECONDS)
{
	REQUIRE_TWO_CPUS(self->conditions.cpus);
	move_to_cpu(self->conditions.cpus[0]);
	self->conditions.migration = MOVES_ITSELF;
	run_rounds(_metadata, self, 24, 1);

	EXPECT_MATCHES(20, self->matches->after_migration);
}

TEST_HARNESS_MAIN
