// SPDX-License-Identifier: GPL-2.0
/* What the earlier scenarios have left allocated, as kmemleak sees it. */

#include "kernel.h"
#include "scenarios.h"
#include "stress.h"

#define KMEMLEAK	"/sys/kernel/debug/kmemleak"

/* It reports only what is five seconds old, and has been unreachable in two scans. */
static unsigned int find_leaks(FILE *report)
{
	unsigned int leaks = 0;
	char line[256];
	FILE *found;

	sleep(6);
	for (int scans = 0; scans < 3; scans++) {
		write_text(KMEMLEAK, "scan");
		heartbeat();
	}

	found = open_file(KMEMLEAK, "r");
	while (fgets(line, sizeof(line), found)) {
		leaks += !!strstr(line, "unreferenced object");
		if (report)
			fprintf(report, "# %s", line);
	}
	fclose(found);
	return leaks;
}

void stress_leaks(unsigned int rounds)
{
	while (rounds--) {
		if (find_leaks(stdout))
			fail("memory has leaked");
		unload();
		if (find_leaks(stdout))
			fail("memory has leaked at unloading");
		ensure_loaded();
	}

	if (insert_module("squatter", "leaks") || remove_module("squatter") || !find_leaks(NULL))
		fail("kmemleak does not find a leak that was made on purpose");
	write_text(KMEMLEAK, "clear");
	expect_only_complaints(NULL);
}
