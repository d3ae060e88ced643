/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the test programs share. A helper that meets an unexpected error says
 * why and exits, which fails the test: the harness runs each in a process of
 * its own. For the same reason tests need not close what they open.
 */
#ifndef SELFTESTS_SELFTEST_H
#define SELFTESTS_SELFTEST_H

#include <kselftest_harness.h>

#include "events.h"
#include "machine.h"
#include "settings.h"
#include "workload.h"

/* Skips the test. The emulated boards list their features by these names. */
#define REQUIRE(condition, feature)					\
	do {								\
		if (!(condition)) {					\
			restore_settings();				\
			SKIP(_exit(KSFT_SKIP), "needs %s", feature);	\
		}							\
	} while (0)

#endif
