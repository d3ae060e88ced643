// SPDX-License-Identifier: GPL-2.0
/*
 * usage: bare_reader
 * A benchmark as people write them, which knows nothing of perf. In threads and in a child it
 * reads PMCCNTR_EL0 across work and sleep, and fails if the value goes back or stands still.
 */

#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "workload.h"

static __u64 cycles(void)
{
	__u64 value;

	asm volatile("isb; mrs %0, pmccntr_el0" : "=r" (value));
	return value;
}

static void *measure(void *unused)
{
	__u64 last = cycles();

	for (int round = 0; round < 10; round++) {
		__u64 now;

		spin(2000);
		usleep(5000);
		now = cycles();
		if (now <= last || now - last > 100 * 2000 * LOOP_LENGTH)
			errx(EXIT_FAILURE, "the cycles went from %llu to %llu", last, now);
		last = now;
	}
	return NULL;
}

int main(void)
{
	pid_t child = fork();
	pthread_t thread;

	if (pthread_create(&thread, NULL, measure, NULL))
		errx(EXIT_FAILURE, "cannot start a thread");
	measure(NULL);
	pthread_join(thread, NULL);
	if (child) {
		reap(child);
		puts("steady");
	}
	return EXIT_SUCCESS;
}
