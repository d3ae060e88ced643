/* SPDX-License-Identifier: GPL-2.0 */
/* Tests of this fixture stay on self->cpu, and run once with long and once without. */
#ifndef SELFTESTS_EVENT_FIXTURE_H
#define SELFTESTS_EVENT_FIXTURE_H

#include "selftest.h"

FIXTURE(event) {
	int cpu;
	struct perf_event_attr attr;	/* user-mode instructions */
};

FIXTURE_VARIANT(event) {
	bool is_long;
};

FIXTURE_VARIANT_ADD(event, plain) { .is_long = false };
FIXTURE_VARIANT_ADD(event, long) { .is_long = true };

FIXTURE_SETUP(event)
{
#ifdef TESTS_READ_DIRECTLY
	REQUIRE(has_direct_reads(), "direct-reads");
#endif
	self->cpu = stay_on_this_cpu();
	self->attr = user_event(INST_RETIRED, variant->is_long);
}

FIXTURE_TEARDOWN(event)
{
	restore_settings();
}

#endif
