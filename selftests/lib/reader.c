// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reader.h"
#include "settings.h"

struct perf_event_attr readable(struct perf_event_attr attr)
{
	attr.disabled = 0;
	CHAINPMU_SET(&attr, CHAINPMU_RDPMC, 1);
	CHAINPMU_SET(&attr, CHAINPMU_RDPMC_PAIRS, 1);
	return attr;
}

struct reader start_reader(struct perf_event_attr attr)
{
	struct reader reader = { 0 };

	override_text(USER_ACCESS, "1");
	reader.fd = open_event(readable(attr), THIS_TASK, ANY_CPU, NO_GROUP);
	reader.page = map_event(reader.fd, 0);
	return reader;
}

__u64 read_directly(struct reader *reader)
{
	__u64 count;

	if (!chainpmu_read_directly(reader->page, &reader->last, &count))
		errx(EXIT_FAILURE, "the page shows no counter");
	return count;
}

static sigjmp_buf on_trap;

static void trapped(int signal)
{
	siglongjmp(on_trap, 1);
}

bool reading_a_counter_traps(void)
{
	bool traps;

	signal(SIGILL, trapped);
	if (sigsetjmp(on_trap, 1)) {
		traps = true;
	} else {
		read_pmccntr();
		traps = false;
	}
	signal(SIGILL, SIG_DFL);
	return traps;
}

bool another_task_traps(void)
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(reading_a_counter_traps());
	if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status))
		errx(EXIT_FAILURE, "the other task has given no answer");
	return WEXITSTATUS(status);
}

struct perf_event_attr own_cycles(void)
{
	struct perf_event_attr attr = user_event(CPU_CYCLES, false);

	CHAINPMU_SET(&attr, CHAINPMU_PMCCNTR, 1);
	attr.disabled = 0;
	attr.pinned = 1;
	attr.inherit = 1;
	return attr;
}
