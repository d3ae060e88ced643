/* SPDX-License-Identifier: GPL-2.0 */
/* Processes that use the PMU while a scenario disturbs it. */
#ifndef STRESS_CREW_H
#define STRESS_CREW_H

struct role {
	const char *achievements;	/* what it counts, for the report */
	void (*shift)(void);		/* a short piece of work, repeated until dismissal */
};

void hire(const struct role *role);

/* For a member, each time that it has seen the PMU work. */
void achieved(unsigned long amount);

/* Returns once every member has achieved something more. Fails if one has failed. */
void await_crew(void);

/* Waits for the shifts to end, and reports. */
void dismiss_crew(void);

#endif
