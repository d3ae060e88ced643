/* SPDX-License-Identifier: GPL-2.0 */
/* Changes to the machine that last for one test. */
#ifndef SELFTESTS_SETTINGS_H
#define SELFTESTS_SETTINGS_H

#include <stdbool.h>

#define MAX_SAMPLE_RATE	"/proc/sys/kernel/perf_event_max_sample_rate"

void override_text(const char *path, const char *text);

/* Undoes every override, last first. */
void restore_settings(void);

/*
 * Some firmware cannot bring a CPU back, and its "online" file does not tell. So the user must
 * ask, with HOTPLUG=1.
 */
bool may_take_cpus_offline(void);

/* Has the user asked, and does the kernel offer it for this CPU? */
bool can_go_offline(int cpu);

/*
 * The first CPU and the last, which on big.LITTLE differ in type. False if there is only one, or
 * if one is offline and could not be taken offline again.
 */
bool bring_up_two_cpus(int cpus[2]);

/* Takes the other CPU offline if it can: an emulator would add its instructions to ours. */
void run_alone_on(const int cpus[2], int which);

/* Lets no ordinary task preempt this one. Keep that to seconds, or the kernel will warn. */
void monopolize_cpu(int cpu);

/* For a loop that may monopolize a slow CPU for too long: naps before the kernel would warn. */
void nap_if_overdue(void);

#endif
