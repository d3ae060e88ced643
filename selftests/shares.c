// SPDX-License-Identifier: GPL-2.0
/*
 * usage: shares steady | bursts | tasks | calls
 * Programs to profile, in which a timer is easily misled. Each round of a loop is LOOP_LENGTH
 * instructions in user mode.
 *
 * steady	200 million instructions in plain_half.
 * bursts	Works for a tenth of each millisecond, and sleeps for the rest.
 * tasks	tested_half runs in tasks that each last under a millisecond, plain_half in one.
 * calls	The two take turns, and tested_half spends most of its time in system calls.
 */

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workload.h"

#define ROUNDS(instructions)	((instructions) / LOOP_LENGTH)

/* The call takes the place of five NOPs. It makes the kernel fill a buffer. */
#define LOOP_WITH_CALL				\
	"1:	.rept	%c[length] - 7\n"	\
	"	nop\n"				\
	"	.endr\n"			\
	"	mov	x8, %[call]\n"		\
	"	mov	x0, %[buffer]\n"	\
	"	mov	x1, %[size]\n"		\
	"	mov	x2, #4\n"		\
	"	svc	#0\n"			\
	"	subs	%[left], %[left], #1\n"	\
	"	b.ne	1b\n"

static __attribute__((noipa)) void plain_half(__u64 left)
{
	asm volatile(LOOP_ASM : [left] "+r" (left) : [length] "i" (LOOP_LENGTH) : "cc");
}

static __attribute__((noipa)) void tested_half(__u64 left, bool with_calls)
{
	static char buffer[128];

	if (with_calls)
		asm volatile(LOOP_WITH_CALL : [left] "+r" (left)
			     : [length] "i" (LOOP_LENGTH), [call] "i" (SYS_getrandom),
			       [buffer] "r" (buffer), [size] "i" (sizeof(buffer))
			     : "x0", "x1", "x2", "x8", "cc", "memory");
	else
		asm volatile(LOOP_ASM : [left] "+r" (left) : [length] "i" (LOOP_LENGTH) : "cc");
}

static void run_bursts(void)
{
	for (int burst = 0; burst < 1000; burst++) {
		plain_half(ROUNDS(100000));
		usleep(900);
	}
}

static void run_tasks(void)
{
	const int tasks = 40;

	for (int task = 0; task < tasks; task++) {
		pid_t child = fork();

		if (!child) {
			tested_half(ROUNDS(800000), false);
			_exit(EXIT_SUCCESS);
		}
		reap(child);
	}
	plain_half(tasks * ROUNDS(800000));
}

static void run_calls(void)
{
	for (int turn = 0; turn < 10; turn++) {
		tested_half(ROUNDS(1660000), true);
		plain_half(ROUNDS(1660000));
	}
}

int main(int argc, char **argv)
{
	const char *mode = argc == 2 ? argv[1] : "";

	if (!strcmp(mode, "steady"))
		plain_half(ROUNDS(200000000));
	else if (!strcmp(mode, "bursts"))
		run_bursts();
	else if (!strcmp(mode, "tasks"))
		run_tasks();
	else if (!strcmp(mode, "calls"))
		run_calls();
	else
		errx(EXIT_FAILURE, "usage: shares steady | bursts | tasks | calls");
	return EXIT_SUCCESS;
}
