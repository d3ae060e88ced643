/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the test programs share. A helper that meets an unexpected error says
 * why and exits, which fails the test: the harness runs each in a process of
 * its own. For the same reason tests need not close what they open.
 */
#ifndef SELFTESTS_SELFTEST_H
#define SELFTESTS_SELFTEST_H

#include <kselftest_harness.h>

#include "compare.h"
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

/* Of event counters, which the cycle counter is not. */
#define REQUIRE_COUNTERS(number)					\
	do {								\
		unsigned int wanted = (number);				\
		char feature[32];					\
									\
		snprintf(feature, sizeof(feature), "%u-counters", wanted); \
		REQUIRE(CAP("counters") >= wanted, feature);		\
	} while (0)

#define REQUIRE_TWO_CPUS(cpus)	REQUIRE(bring_up_two_cpus(cpus), "hotplug")

/* For a test of hotplug itself. */
#define REQUIRE_HOTPLUG(cpus)						\
	do {								\
		int *both = (cpus);					\
									\
		REQUIRE(may_take_cpus_offline(), "HOTPLUG=1");		\
		REQUIRE_TWO_CPUS(both);					\
		REQUIRE(can_go_offline(both[0]) && can_go_offline(both[1]), "hotplug"); \
	} while (0)

#endif
