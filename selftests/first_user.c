// SPDX-License-Identifier: GPL-2.0
/*
 * usage: first_user sysfs|udev COMMAND...
 * Runs COMMAND, which loads the module. Preempts it to open an event as soon as
 * sysfs shows the PMU's type, or as soon as udev would hear of the PMU.
 */

#include <err.h>
#include <errno.h>
#include <linux/netlink.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"

#define EXIT_SKIP		4
#define PATIENCE_SECONDS	60
#define SHORTEST_NAP_US		20
#define TIMED_TRIES		32

static int listen_for_uevents(void)
{
	struct sockaddr_nl kernel = { .nl_family = AF_NETLINK, .nl_groups = 1 };
	int fd = socket(AF_NETLINK, SOCK_DGRAM, NETLINK_KOBJECT_UEVENT);

	if (fd < 0) {
		puts("needs uevents");
		exit(EXIT_SKIP);
	}
	if (bind(fd, (struct sockaddr *)&kernel, sizeof(kernel)))
		err(EXIT_FAILURE, "listening for uevents");
	return fd;
}

static void await_announcement(int uevents)
{
	char message[4096];

	do {
		if (recv(uevents, message, sizeof(message), 0) < 0)
			err(EXIT_FAILURE, "reading a uevent");
	} while (strcmp(message, "add@/devices/" CHAINPMU_NAME));
}

/* Returns false until the module takes the event. */
static bool try_event(int cpu)
{
	int fd;

	if (!exists(CHAINPMU_SYSFS_DIR "/type"))
		return false;
	fd = try_open(user_event(CPU_CYCLES, false), ANY_TASK, cpu, NO_GROUP, 0);
	if (fd < 0 && fd != -ENOENT)
		errx(EXIT_FAILURE, "opening an event: %s", strerror(-fd));
	return fd >= 0;
}

/* A nap shorter than a try would starve the loader, as on a kernel with KASAN. */
static useconds_t choose_nap(void)
{
	clock_t start = clock(), cost;

	for (int i = 0; i < TIMED_TRIES; i++) {
		exists(CHAINPMU_SYSFS_DIR "/type");
		usleep(SHORTEST_NAP_US);
	}
	cost = (clock() - start) / TIMED_TRIES;
	return MAX(cost, SHORTEST_NAP_US);
}

static void exit_if_command_failed(int signal, siginfo_t *child, void *context)
{
	if (child->si_status)
		_exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
	struct sched_param real_time = { .sched_priority = 1 };
	struct sigaction on_child_exit = { .sa_sigaction = exit_if_command_failed,
				     .sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP };
	int cpu = stay_on_this_cpu(), uevents = -1, status;
	useconds_t nap = choose_nap();
	bool came_too_early = false;

	if (argc < 3)
		errx(EXIT_FAILURE, "usage: first_user sysfs|udev COMMAND...");
	if (!strcmp(argv[1], "udev"))
		uevents = listen_for_uevents();

	alarm(PATIENCE_SECONDS);
	sigaction(SIGCHLD, &on_child_exit, NULL);
	if (sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &real_time))
		err(EXIT_FAILURE, "becoming a real-time task");
	errno = posix_spawnp(NULL, argv[2], NULL, NULL, argv + 2, environ);
	if (errno)
		err(EXIT_FAILURE, "%s", argv[2]);

	if (uevents >= 0)
		await_announcement(uevents);
	while (!try_event(cpu)) {
		if (uevents >= 0)
			errx(EXIT_FAILURE, "the PMU was announced before it took events");
		came_too_early |= exists(CHAINPMU_SYSFS_DIR "/type");
		usleep(nap);
	}

	if (wait(&status) < 0 || status)
		return EXIT_FAILURE;
	if (uevents < 0 && !came_too_early) {
		puts("needs preemption");
		return EXIT_SKIP;
	}
	return EXIT_SUCCESS;
}
