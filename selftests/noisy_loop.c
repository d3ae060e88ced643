// SPDX-License-Identifier: GPL-2.0
/*
 * usage: noisy_loop ITERATIONS [STATE]
 * A program to compare. With the file STATE, each run is up to 2% longer, by the next of a
 * fixed series of random numbers. So it has noise, and a test of it is repeatable.
 */

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static double next_random(const char *path)
{
	unsigned short state[3] = { 1, 2, 3 };
	int fd = open(path, O_RDWR | O_CREAT, 0600);
	double number;

	if (fd < 0 || pread(fd, state, sizeof(state), 0) < 0)
		err(EXIT_FAILURE, "cannot read %s", path);
	number = (erand48(state) + erand48(state)) / 2;
	if (pwrite(fd, state, sizeof(state), 0) < 0)
		err(EXIT_FAILURE, "cannot write %s", path);
	return number;
}

int main(int argc, char **argv)
{
	long left = argc == 2 || argc == 3 ? atol(argv[1]) : 0;

	if (left <= 0)
		errx(EXIT_FAILURE, "usage: noisy_loop ITERATIONS [STATE]");
	if (argc == 3)
		left += left * 0.02 * next_random(argv[2]);

	asm volatile("1:	.rept	98\n"
		     "	nop\n"
		     "	.endr\n"
		     "	subs	%0, %0, #1\n"
		     "	b.ne	1b\n" : "+r" (left) : : "cc");
	return EXIT_SUCCESS;
}
