// SPDX-License-Identifier: GPL-2.0
/*
 * usage: call-paths ROUNDS DEPTH PATHS
 * A program to profile. Each round goes down one of PATHS chains of DEPTH calls, and spins there.
 * It prints the nanoseconds that went by, and those of them in which it ran.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef long step_t(unsigned long path, long depth);

static step_t *const steps[16];

static __attribute__((noipa)) long spin(long rounds)
{
	while (rounds--)
		asm volatile("");
	return 0;
}

static __always_inline long go_on(unsigned long path, long depth)
{
	path = path * 6364136223846793005UL + 1442695040888963407UL;
	return 1 + (depth > 1 ? steps[path >> 60](path, depth - 1) : spin(5000));
}

#define STEP(name) static __attribute__((noipa)) long name(unsigned long path, long depth)

STEP(a) { return go_on(path, depth); }
STEP(b) { return go_on(path, depth); }
STEP(c) { return go_on(path, depth); }
STEP(d) { return go_on(path, depth); }
STEP(e) { return go_on(path, depth); }
STEP(f) { return go_on(path, depth); }
STEP(g) { return go_on(path, depth); }
STEP(h) { return go_on(path, depth); }
STEP(i) { return go_on(path, depth); }
STEP(j) { return go_on(path, depth); }
STEP(k) { return go_on(path, depth); }
STEP(l) { return go_on(path, depth); }
STEP(m) { return go_on(path, depth); }
STEP(n) { return go_on(path, depth); }
STEP(o) { return go_on(path, depth); }
STEP(p) { return go_on(path, depth); }

static step_t *const steps[16] = { a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p };

static long now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1000000000L + time.tv_nsec;
}

int main(int argc, char **argv)
{
	long elapsed = now(CLOCK_MONOTONIC), ran = now(CLOCK_THREAD_CPUTIME_ID);
	long depth, paths;

	if (argc != 4)
		return 2;
	depth = atol(argv[2]);
	paths = atol(argv[3]);
	for (long round = atol(argv[1]); round > 0; round--)
		a(round % paths, depth);
	printf("took %ld %ld\n", now(CLOCK_MONOTONIC) - elapsed,
	       now(CLOCK_THREAD_CPUTIME_ID) - ran);
	return 0;
}
