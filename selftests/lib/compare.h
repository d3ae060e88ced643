/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Compares a count with what it should be. On an emulated board that is exact. A real core may
 * miscount a few instructions at each interrupt, and a Cortex-A53 at each branch, of which the
 * known loops have one in 500. So on a host a count may be off by 1% and 100, but never by more
 * than a quarter of a wrap.
 */
#ifndef SELFTESTS_COMPARE_H
#define SELFTESTS_COMPARE_H

#include <linux/types.h>
#include <stdbool.h>

/* Both ends are included. A mismatch is printed. */
bool count_is_between(__u64 least, __u64 most, __u64 count);
bool count_is(__u64 expected, __u64 count);
bool count_is_at_least(__u64 least, __u64 count);

/* Is @count that of spin(@iterations), and of less than one iteration besides? */
bool counts_iterations(__u64 iterations, __u64 count);

#endif
