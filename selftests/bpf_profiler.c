// SPDX-License-Identifier: GPL-2.0
/*
 * Does as BPF profilers do: samples a CPU's cycles, or failing that its clock. Prints which,
 * and how often the program ran as a percentage of what was asked for.
 */

#include <stdio.h>
#include <stdlib.h>

#include "machine.h"
#include "program.h"
#include "ring.h"
#include "workload.h"

#define EXIT_SKIP	4
#define HERTZ		1000

int main(void)
{
	struct perf_event_attr clock = software_event(PERF_COUNT_SW_CPU_CLOCK);
	struct perf_event_attr cycles = with_frequency(clock, HERTZ);
	int cpu = stay_on_this_cpu(), fd, map;
	__u64 iterations = iterations_lasting(500);

	if (!kernel_has_bpf()) {
		puts("needs bpf");
		return EXIT_SKIP;
	}

	cycles.type = PERF_TYPE_HARDWARE;
	cycles.config = PERF_COUNT_HW_CPU_CYCLES;
	fd = try_open(cycles, ANY_TASK, cpu, NO_GROUP, 0);
	printf("%s ", fd < 0 ? "cpu-clock" : "cycles");
	if (fd < 0)
		fd = open_event(with_frequency(clock, HERTZ), ANY_TASK, cpu, NO_GROUP);

	map = attach_program(fd, false);
	count_loop(iterations);
	printf("%.0f\n", 100 * 1e9 / HERTZ * read_tally(map).runs / read_event(fd).running);
	return EXIT_SUCCESS;
}
