/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A script is a list of steps. A step is a loop of known length followed by one system call. The
 * code that runs a script is assembly, so the user-mode instructions between any two of its calls
 * are known exactly, also while those calls enable, reset and read events.
 */
#ifndef DIFFERENTIAL_SCRIPT_H
#define DIFFERENTIAL_SCRIPT_H

#include <linux/types.h>

#define MAX_STEPS	512

struct step {
	__u64 iterations;
	__u64 call, arguments[4];
	__u64 skipped_bytes;
	__s64 result;
};

struct script {
	struct step steps[MAX_STEPS];
	unsigned int length;
};

struct step *append_step(struct script *script, struct step step);

/* Leaves all steps that have been appended since the step @fork to the child that it makes. */
void end_child_steps(struct script *script, struct step *fork);

/* The instructions from the return of the previous step's call, up to and with this step's SVC. */
__u64 cost_of(const struct step *step);

void run_script(struct script *script);

/* Exits if a call of the script has failed. */
void check_results(const struct script *script);

#endif
