/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which a crew uses the PMU. */
#ifndef STRESS_ROLES_H
#define STRESS_ROLES_H

#include <stdbool.h>

#include "crew.h"

extern const struct role cpu_counter, cpu_sampler, direct_reader, bystander, inspector;

/* One or two of every kind of user: counting, sampling and reading directly. */
void hire_users(void);

/* Tells the direct readers of it, since they may get SIGILL for a while after it was off. */
void set_user_access(bool allowed);

#endif
