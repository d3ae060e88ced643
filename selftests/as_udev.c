// SPDX-License-Identifier: GPL-2.0
/*
 * usage: as_udev COMMAND...
 * Runs COMMAND, which loads the module, and uses the PMU the moment that it is announced.
 */

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/netlink.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "machine.h"

#define EXIT_SKIP	4

static int listen_for_uevents(void)
{
	struct sockaddr_nl kernel = { .nl_family = AF_NETLINK, .nl_groups = 1 };
	struct timeval patience = { .tv_sec = 60 };
	int fd = socket(AF_NETLINK, SOCK_DGRAM, NETLINK_KOBJECT_UEVENT);

	if (fd < 0) {
		puts("needs uevents");
		exit(EXIT_SKIP);
	}
	if (bind(fd, (struct sockaddr *)&kernel, sizeof(kernel)) ||
	    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)))
		err(EXIT_FAILURE, "listening for uevents");
	return fd;
}

int main(int argc, char **argv)
{
	int uevents = listen_for_uevents(), interval, status;
	char message[4096];

	if (argc < 2 || posix_spawnp(NULL, argv[1], NULL, NULL, argv + 1, environ))
		errx(EXIT_FAILURE, "usage: as_udev COMMAND...");

	do {
		if (recv(uevents, message, sizeof(message), 0) < 0)
			err(EXIT_FAILURE, "waiting for the PMU");
	} while (strcmp(message, "add@/devices/" CHAINPMU_NAME));

	/* A value that the perf core rejects shows that writes reach it, and changes nothing. */
	interval = open(CHAINPMU_SYSFS_DIR "/perf_event_mux_interval_ms", O_WRONLY);
	if (write(interval, "0", 1) >= 0 || errno != EINVAL)
		err(EXIT_FAILURE, "setting the multiplexing interval");
	open_event(user_event(CPU_CYCLES, false), ANY_TASK, stay_on_this_cpu(), NO_GROUP);

	return wait(&status) < 0 || status;
}
