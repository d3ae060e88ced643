// SPDX-License-Identifier: GPL-2.0
/*
 * usage: two_phases cycles | instructions | instructions:u | system-calls [TIMES]
 * A program to profile. Its functions three_parts and one_part stand 3:1, and it
 * prints how many of that event were counted while they ran. The last is like
 * instructions:u, but one_part spends most of its time in system calls.
 * TIMES multiplies the work, which is sized for one instruction in a nanosecond.
 */

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include "events.h"

#define ROUNDS		2
#define LENGTH		100

/* perf also samples the exec and the exit, which cost 30 million instructions under KASAN. */
#define ITERATIONS	3200000

/*
 * A tick that finds the kernel leaves its events to the next sample, which may be in the
 * next phase. That moves a few ticks' worth, so a phase must last for hundreds.
 */
#define CALLS		300000

/* Each iteration is LENGTH instructions, of which one is @extra. */
#define LOOP(extra)				\
	"	mov	x8, %[call]\n"		\
	"1:	.rept	%c[length] - 3\n"	\
	"	nop\n"				\
	"	.endr\n"			\
	"	" extra "\n"			\
	"	subs	%[left], %[left], #1\n"	\
	"	b.ne	1b\n"

#define RUN(loop, iterations)							\
	({ asm volatile(loop : [left] "+r" (iterations)				\
			: [length] "i" (LENGTH), [call] "i" (SYS_getppid)	\
			: "x0", "x8", "cc"); })

static __attribute__((noipa)) void three_parts(__u64 iterations)
{
	RUN(LOOP("nop"), iterations);
}

static __attribute__((noipa)) void one_part(__u64 iterations, bool with_calls)
{
	if (with_calls)
		RUN(LOOP("svc #0"), iterations);
	else
		RUN(LOOP("nop"), iterations);
}

int main(int argc, char **argv)
{
	const char *mode = argc == 2 || argc == 3 ? argv[1] : "";
	int times = argc == 3 ? atoi(argv[2]) : 1;
	bool with_calls = !strcmp(mode, "system-calls"), cycles = !strcmp(mode, "cycles");
	struct perf_event_attr attr = user_event(cycles ? CPU_CYCLES : INST_RETIRED, false);
	bool user_only = with_calls || !strcmp(mode, "instructions:u");
	__u64 iterations = (__u64)times * (with_calls ? CALLS : ITERATIONS);
	int fd;

	if (times < 1 || (!user_only && !cycles && strcmp(mode, "instructions")))
		errx(EXIT_FAILURE,
		     "usage: two_phases cycles | instructions[:u] | system-calls [TIMES]");

	fd = open_event(user_only ? attr : unfiltered(attr), THIS_TASK, ANY_CPU, NO_GROUP);
	control(fd, PERF_EVENT_IOC_ENABLE);
	for (int round = 0; round < ROUNDS; round++) {
		one_part(iterations, with_calls);
		three_parts(3 * iterations);
	}
	printf("%llu\n", read_count(fd));
	return EXIT_SUCCESS;
}
