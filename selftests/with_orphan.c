// SPDX-License-Identifier: GPL-2.0
/*
 * usage: with_orphan cpu|task COMMAND...
 * Runs COMMAND holding a software event whose chainpmu leader has been closed.
 */

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"

int main(int argc, char **argv)
{
	int cpu = stay_on_this_cpu(), leader;
	pid_t pid;

	if (argc < 3)
		errx(EXIT_FAILURE, "usage: with_orphan cpu|task COMMAND...");

	pid = strcmp(argv[1], "cpu") ? THIS_TASK : ANY_TASK;
	leader = open_event(user_event(INST_RETIRED, false), pid, cpu, NO_GROUP);
	open_event(software_event(PERF_COUNT_SW_PAGE_FAULTS), pid, cpu, leader);
	close(leader);

	execvp(argv[2], argv + 2);
	err(EXIT_FAILURE, "%s", argv[2]);
}
