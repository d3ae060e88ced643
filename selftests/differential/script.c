// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "script.h"
#include "workload.h"

/* What run_script() executes for each step, besides the loop. */
#define STEP_OVERHEAD	13

struct step *append_step(struct script *script, struct step step)
{
	if (script->length == MAX_STEPS)
		errx(EXIT_FAILURE, "a script has room for %d steps", MAX_STEPS);
	script->steps[script->length] = step;
	return &script->steps[script->length++];
}

void end_child_steps(struct script *script, struct step *fork)
{
	fork->skipped_bytes = (&script->steps[script->length] - (fork + 1)) * sizeof(*fork);
}

__u64 cost_of(const struct step *step)
{
	return step->iterations * LOOP_LENGTH + STEP_OVERHEAD;
}

void run_script(struct script *script)
{
	struct step *step = script->steps;
	__u64 left;

	/* Parent and child part by CSEL, not by a branch, so that a fork costs both the same. */
	asm volatile("0:	ldr	%[left], [%[step], %[iterations]]\n"
		     LOOP_ASM
		     "	ldr	x8, [%[step], %[call]]\n"
		     "	ldp	x0, x1, [%[step], %[arguments]]\n"
		     "	ldp	x2, x3, [%[step], %[arguments] + 16]\n"
		     "	svc	#0\n"
		     "	str	x0, [%[step], %[result]]\n"
		     "	ldr	x1, [%[step], %[skipped]]\n"
		     "	cmp	x0, #0\n"
		     "	csel	x1, xzr, x1, eq\n"
		     "	add	%[step], %[step], x1\n"
		     "	add	%[step], %[step], %[size]\n"
		     "	cmp	%[step], %[end]\n"
		     "	b.ne	0b\n"
		     : [step] "+&r" (step), [left] "=&r" (left)
		     : [end] "r" (&script->steps[script->length]), [size] "i" (sizeof(*step)),
		       [length] "i" (LOOP_LENGTH),
		       [iterations] "i" (offsetof(struct step, iterations)),
		       [call] "i" (offsetof(struct step, call)),
		       [arguments] "i" (offsetof(struct step, arguments)),
		       [skipped] "i" (offsetof(struct step, skipped_bytes)),
		       [result] "i" (offsetof(struct step, result))
		     : "x0", "x1", "x2", "x3", "x8", "cc", "memory");
}

void check_results(const struct script *script)
{
	for (unsigned int i = 0; i < script->length; i++) {
		const struct step *step = &script->steps[i];

		if (step->result < 0)
			errx(EXIT_FAILURE, "step %u, system call %llu: %s", i, step->call,
			     strerror(-step->result));
	}
}
