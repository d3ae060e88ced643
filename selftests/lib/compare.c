// SPDX-License-Identifier: GPL-2.0

#include <err.h>

#include "compare.h"
#include "machine.h"
#include "workload.h"

static __u64 allowed_error(__u64 expected)
{
	__u64 error = expected / 100 + 100;

	if (is_known_board())
		return 0;
	return error < WRAP / 4 ? error : WRAP / 4;
}

bool count_is_between(__u64 least, __u64 most, __u64 count)
{
	bool is_too_low = count < least && least - count > allowed_error(least);
	bool is_too_high = count > most && count - most > allowed_error(most);

	if (is_too_low || is_too_high)
		warnx("counted %llu, for %llu to %llu", count, least, most);
	return !is_too_low && !is_too_high;
}

bool count_is(__u64 expected, __u64 count)
{
	return count_is_between(expected, expected, count);
}

bool count_is_at_least(__u64 least, __u64 count)
{
	return count_is_between(least, ~0ULL, count);
}

bool counts_iterations(__u64 iterations, __u64 count)
{
	return count_is_between(iterations * LOOP_LENGTH, (iterations + 1) * LOOP_LENGTH - 1,
				count);
}
