/* SPDX-License-Identifier: GPL-2.0 */
/* Changes to the machine that last for one test. */
#ifndef SELFTESTS_SETTINGS_H
#define SELFTESTS_SETTINGS_H

#include <stdbool.h>

void override_text(const char *path, const char *text);

/* Undoes every override, last first. */
void restore_settings(void);

/* The first CPU and the last, which on big.LITTLE differ in type. False if there is no hotplug. */
bool bring_up_two_cpus(int cpus[2]);

/* With the other CPU offline, an emulator cannot add its instructions to ours. */
void run_alone_on(const int cpus[2], int which);

/* Lets no ordinary task preempt this one. Keep that to seconds, or the kernel will warn. */
void monopolize_cpu(int cpu);

#endif
