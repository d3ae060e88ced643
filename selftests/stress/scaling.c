// SPDX-License-Identifier: GPL-2.0
/*
 * How costs grow. This needs one CPU and -icount shift=0, where a nanosecond of
 * CPU time is an instruction. Software events show what the perf core costs alone.
 */

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "reader.h"
#include "scenarios.h"
#include "stress.h"
#include "watch.h"

/* Room for the logarithm of the perf core's trees, and for the timer's tick. */
#define TOLERANCE	1.25
#define FACTOR		10
#define TURNS		4

enum phase { OPENING, SWITCHING, READING, CLOSING, NR_PHASES };

static double instructions_of(pid_t pid)
{
	struct timespec time;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &time))
		fail("cannot read the CPU time of process %d", pid);
	return time.tv_sec * 1e9 + time.tv_nsec;
}

static double lap(pid_t child)
{
	static double previous;
	double start = previous;

	heartbeat();
	previous = instructions_of(THIS_TASK) + (child ? instructions_of(child) : 0);
	return previous - start;
}

/* The child runs for a moment each time that it is continued. */
static pid_t start_child(void)
{
	pid_t child = fork();

	if (child < 0)
		fail_with_errno("fork");
	while (!child)
		raise(SIGSTOP);
	waitpid(child, NULL, WUNTRACED);
	return child;
}

static void end_child(pid_t child)
{
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}

/* The task is not running, or the perf core would schedule all its events anew at each open. */
static void measure(struct perf_event_attr attr, unsigned int events, double costs[NR_PHASES])
{
	int *fds = calloc(events, sizeof(*fds));
	pid_t child = start_child();
	__u64 total = 0;

	attr.disabled = 0;
	lap(child);
	for (unsigned int i = 0; i < events; i++)
		fds[i] = open_event(attr, child, ANY_CPU, NO_GROUP);
	costs[OPENING] = lap(child);

	for (int turn = 0; turn < TURNS; turn++) {
		kill(child, SIGCONT);
		waitpid(child, NULL, WUNTRACED);
		/* It reports its stop before it is switched out. */
		usleep(1000);
	}
	costs[SWITCHING] = lap(child) / TURNS;

	for (unsigned int i = 0; i < events; i++)
		total += read_count(fds[i]);
	costs[READING] = lap(child);
	for (unsigned int i = 0; i < events; i++)
		close(fds[i]);
	costs[CLOSING] = lap(child);

	if (!total)
		fail("%u events of type %u counted nothing", events, attr.type);
	end_child(child);
	free(fds);
}

static void measure_growth(const char *name, struct perf_event_attr attr, unsigned int events,
			   double growth[NR_PHASES])
{
	static const char * const phases[] = { "open", "switch", "read", "close" };
	double few[NR_PHASES], many[NR_PHASES];

	measure(attr, events / FACTOR, few);
	measure(attr, events, many);
	for (enum phase phase = 0; phase < NR_PHASES; phase++) {
		growth[phase] = many[phase] / few[phase];
		printf("# %s, %s: %.0f instructions an event; %.1f times the total for a tenth\n",
		       name, phases[phase], many[phase] / events, growth[phase]);
	}
}

static void expect_linear(const char *name, struct perf_event_attr attr, unsigned int events,
			  const double peer[NR_PHASES])
{
	double growth[NR_PHASES];

	measure_growth(name, attr, events, growth);
	for (enum phase phase = 0; phase < NR_PHASES; phase++) {
		if (growth[phase] > TOLERANCE * FACTOR && growth[phase] > TOLERANCE * peer[phase])
			fail("the cost of %s events grows faster than their number", name);
	}
}

void stress_many_events(unsigned int events)
{
	struct perf_event_attr attr = unfiltered(user_event(CPU_CYCLES, false));
	struct rlimit files = { events + 100, events + 100 };
	double peer[NR_PHASES];

	if (events < FACTOR || setrlimit(RLIMIT_NOFILE, &files))
		fail("cannot measure %u events", events);

	/* A rotation is one more switch, and only the longer turn would have time for any. */
	write_text(MUX_INTERVAL, "100000");
	measure_growth("software", software_event(PERF_COUNT_SW_CONTEXT_SWITCHES), events, peer);
	expect_linear("counting", attr, events, peer);
	attr.freq = 1;
	attr.sample_freq = 1000;
	expect_linear("sampling", attr, events, peer);
}

static double cost_of_only_event(struct perf_event_attr attr)
{
	double least = 0;

	for (int turn = 0; turn < 10; turn++) {
		double cost;

		lap(0);
		close(open_event(attr, THIS_TASK, ANY_CPU, NO_GROUP));
		cost = lap(0);
		if (!turn || cost < least)
			least = cost;
	}
	return least;
}

/* Otherwise counting every task in turn would cost the square of their number. */
void stress_many_tasks(unsigned int tasks)
{
	struct perf_event_attr plain = user_event(CPU_CYCLES, false);
	const struct perf_event_attr attrs[] = { plain, readable(plain) };
	const unsigned int sizes[] = { 0, tasks / FACTOR, tasks };
	pid_t *children = calloc(tasks, sizeof(*children));
	double alone[COUNT_OF(attrs)];
	unsigned int started = 0;

	override_text(USER_ACCESS, "1");
	for (size_t step = 0; step < COUNT_OF(sizes); step++) {
		for (; started < sizes[step]; heartbeat())
			children[started++] = start_child();

		for (size_t i = 0; i < COUNT_OF(attrs); i++) {
			double cost = cost_of_only_event(attrs[i]);

			printf("# the only %s event among %u tasks: %.0f instructions\n",
			       i ? "rdpmc" : "plain", started, cost);
			if (!step)
				alone[i] = cost;
			if (cost > TOLERANCE * alone[i])
				fail("the cost of an event grows with the number of tasks");
		}
	}
	while (started)
		end_child(children[--started]);
}
