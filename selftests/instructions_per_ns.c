// SPDX-License-Identifier: GPL-2.0
/* Prints how many instructions of a known loop this CPU runs in a nanosecond, rounded up. */

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "workload.h"

int main(void)
{
	printf("%llu\n", howmany(iterations_lasting(1) * LOOP_LENGTH, 1000000));
	return EXIT_SUCCESS;
}
