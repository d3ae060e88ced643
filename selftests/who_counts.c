// SPDX-License-Identifier: GPL-2.0
/*
 * usage: who_counts [sampling | open-only | refusal]
 * Opens perf's generic instructions event on CPU0, and prints which driver has taken it.
 * The last prints instead the error, or 0, for samples by the in-tree driver's own name.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "machine.h"
#include "ring.h"

int main(int argc, char **argv)
{
	struct perf_event_attr attr = raw_user_event(PERF_COUNT_HW_INSTRUCTIONS);
	const char *mode = argc > 1 ? argv[1] : "";

	if (!strcmp(mode, "refusal")) {
		attr = with_period(in_tree_event(CPU_CYCLES, 0), WRAP);
		printf("%d\n", -MIN(try_open(attr, ANY_TASK, 0, NO_GROUP, 0), 0));
		return EXIT_SUCCESS;
	}

	attr.type = PERF_TYPE_HARDWARE;
	attr.disabled = 0;
	if (!strcmp(mode, "sampling")) {
		attr.sample_period = WRAP / 4;
		attr.precise_ip = 1;
	}
	open_event(attr, ANY_TASK, 0, NO_GROUP);
	if (!strcmp(mode, "open-only"))
		return EXIT_SUCCESS;

	if (counters_held_by(0, CHAINPMU_NAME))
		puts(CHAINPMU_NAME);
	if (counters_held_by(0, "in-tree"))
		puts("in-tree");
	return EXIT_SUCCESS;
}
