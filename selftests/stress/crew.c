// SPDX-License-Identifier: GPL-2.0

#include <sys/wait.h>

#include "crew.h"
#include "stress.h"

#define MAX_MEMBERS	16

static struct member {
	const struct role *role;
	pid_t pid;
	atomic_bool dismissed;
	atomic_ulong achievements;
} *members, *self;
static unsigned int nr_members;

void hire(const struct role *role)
{
	unsigned int seed = random();
	pid_t pid;

	if (nr_members == MAX_MEMBERS)
		fail("the crew is full");
	if (!nr_members)
		members = shared_memory(MAX_MEMBERS * sizeof(*members));
	self = &members[nr_members++];
	self->role = role;

	pid = fork();
	if (pid < 0)
		fail_with_errno("fork");
	if (pid) {
		self->pid = pid;
		return;
	}

	srandom(seed);
	while (!self->dismissed)
		role->shift();
	exit(EXIT_SUCCESS);
}

void achieved(unsigned long amount)
{
	self->achievements += amount;
}

static void expect_all_at_work(void)
{
	int status;

	for (unsigned int i = 0; i < nr_members; i++) {
		if (waitpid(members[i].pid, &status, WNOHANG))
			fail("the process for %s ended with status %#x",
			     members[i].role->achievements, status);
	}
}

void await_crew(void)
{
	unsigned long before[MAX_MEMBERS] = { 0 };

	for (unsigned int i = 0; i < nr_members; i++)
		before[i] = members[i].achievements;

	for (unsigned int i = 0; i < nr_members; i++) {
		for (unsigned int naps = 1; members[i].achievements == before[i]; naps++) {
			expect_all_at_work();
			usleep(10000);
			if (naps == 3000)
				warnx("still waiting for %s", members[i].role->achievements);
		}
	}
	heartbeat();
}

void dismiss_crew(void)
{
	for (unsigned int i = 0; i < nr_members; i++)
		members[i].dismissed = true;
	for (unsigned int i = 0; i < nr_members; i++)
		reap(members[i].pid);

	for (unsigned int i = 0; i < nr_members; i++)
		printf("%s %lu %s", i ? "," : "#", members[i].achievements,
		       members[i].role->achievements);
	printf("\n");
	nr_members = 0;
}
