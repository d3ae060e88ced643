// SPDX-License-Identifier: GPL-2.0
/*
 * usage: who_counts [precise | open-only]
 * Opens perf's generic instructions event on CPU0, and prints which driver has taken it.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine.h"

int main(int argc, char **argv)
{
	struct perf_event_attr attr = raw_user_event(PERF_COUNT_HW_INSTRUCTIONS);
	const char *mode = argc > 1 ? argv[1] : "";

	attr.type = PERF_TYPE_HARDWARE;
	attr.disabled = 0;
	if (!strcmp(mode, "precise")) {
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
