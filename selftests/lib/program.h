/* SPDX-License-Identifier: GPL-2.0 */
/* A BPF program for sampling events, which keeps a tally of its own runs. */
#ifndef SELFTESTS_PROGRAM_H
#define SELFTESTS_PROGRAM_H

#include <linux/types.h>
#include <stdbool.h>

struct tally {
	__u64 runs, weight;
};

bool kernel_has_bpf(void);

/* Returns the map that holds the tally. Unless it @keeps_samples, the program drops them all. */
int attach_program(int event, bool keeps_samples);
struct tally read_tally(int map);

#endif
