// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <stdlib.h>
#include <sys/param.h>

#include "chance.h"
#include "machine.h"
#include "mix.h"
#include "ring.h"

/* The in-tree driver's format field "long". */
#define IN_TREE_LONG	1

/*
 * An emulator counts as many cycles as instructions, so a counter that has kept another event's
 * type would pass. Software increments show it: nothing here makes one, so they must count 0.
 */
#define SW_INCR		0x00

struct perf_event_attr other_event(unsigned int number)
{
	return is_only_core_pmu() ? raw_user_event(number) : in_tree_event(number, ANY_CPU);
}

/*
 * If a guest counts cycles twice, its host needs a pair for one of the two. When the host has
 * none left, that event counts nothing under either driver, and the guest is not told.
 */
static bool may_count_cycles(const struct mix *mix)
{
	for (unsigned int i = 0; i < mix->size; i++) {
		if (mix->events[i].attr.config == CPU_CYCLES)
			return !board_has("chaining");
	}
	return true;
}

/* The perf core stops an in-tree event that samples too fast, and its times do not show that. */
static struct perf_event_attr as_sampler(struct perf_event_attr attr, bool is_ours)
{
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD;
	if (is_ours && one_in(3))
		return with_frequency(attr, 1000);
	return with_period(attr, (is_ours ? 100000 : 500000) + below(500000));
}

static unsigned int choose_number(const struct mix *mix, struct event *event)
{
	const char *cycles = getenv("BOARD_CYCLES_PER_INSTRUCTION");

	event->is_known = true;
	if (one_in(6)) {
		event->per_instruction = 0;
		return SW_INCR;
	}
	if (one_in(4) && may_count_cycles(mix)) {
		event->is_known = cycles;
		event->per_instruction = atoi(cycles ?: "0");
		return CPU_CYCLES;
	}
	event->per_instruction = 1;
	return INST_RETIRED;
}

/* Chooses what an event counts and how. Returns how many counters it takes, at most @room. */
static unsigned int choose_event(const struct mix *mix, struct event *event, unsigned int room)
{
	unsigned int number = choose_number(mix, event);
	bool samples = number != SW_INCR && one_in(4), is_long = room >= 2 && one_in(3);

	event->attr = event->is_ours ? user_event(number, is_long) : other_event(number);
	if (samples)
		event->attr = as_sampler(event->attr,
					 event->is_ours && !view_sampling(0).by_in_tree);
	if (event->is_ours)
		return counters_per_event(is_long);

	/* The in-tree driver chains even where nothing carries, and a sampler's low half wraps. */
	if (!is_long || samples)
		return 1;
	event->attr.config1 = IN_TREE_LONG;
	return 2;
}

static void open_chosen(struct event *event)
{
	bool leads = event->leader == event;

	/* An inherited event cannot be mapped, so its samples go nowhere. */
	event->is_reader = event->is_ours && !event->attr.inherit && !event->attr.sample_period &&
			   has_direct_reads() && !one_in(4);
	if (event->is_reader)
		event->attr = readable(event->attr);
	event->attr.disabled = leads;
	event->reader.fd = open_event(event->attr, THIS_TASK, ANY_CPU,
				      leads ? NO_GROUP : event->leader->reader.fd);
	if (event->is_reader)
		event->reader.page = map_event(event->reader.fd, 0);
	else if (event->attr.sample_period && !event->attr.inherit)
		event->reader.page = map_event(event->reader.fd, 1);
}

/* Opens a group, or an event by itself. Returns how many counters that takes, at most @room. */
static unsigned int open_group(struct mix *mix, unsigned int room)
{
	bool is_ours = !one_in(3), is_inherited = one_in(3), is_alone = !one_in(3);
	struct event *leader = &mix->events[mix->size];
	unsigned int taken = 0;

	do {
		struct event *event = &mix->events[mix->size];

		*event = (struct event) { .leader = leader, .is_ours = is_ours };
		taken += choose_event(mix, event, room - taken);
		event->attr.inherit = is_inherited;
		event->attr.enable_on_exec = is_inherited && event == leader && one_in(2);
		/* The times of a pinned event do not show a loss, so pin only what must fit. */
		event->attr.pinned = !mix->is_crowded && is_alone && taken == 1 && one_in(4);
		open_chosen(event);
		mix->size++;
	} while (!is_alone && taken < room && !one_in(4));
	return taken;
}

void open_mix(struct mix *mix, unsigned int room)
{
	unsigned int left;

	room = MIN(room, MAX_ROOM);
	mix->size = 0;
	mix->is_crowded = one_in(4);
	left = mix->is_crowded ? room + 1 + below(room) : room - below(room / 2 + 1);
	while (left)
		left -= open_group(mix, MIN(left, room));

	/*
	 * If a child inherits every event, the perf core may swap its events with the parent's, and
	 * the child's exec would then enable the originals. An event that is left out stops that.
	 */
	open_event(software_event(PERF_COUNT_SW_DUMMY), THIS_TASK, ANY_CPU, NO_GROUP);
}

void print_mix(const struct mix *mix)
{
	for (unsigned int i = 0; i < mix->size; i++) {
		const struct event *event = &mix->events[i];
		const struct perf_event_attr *attr = &event->attr;

		warnx("event %u: %s, config %#llx, config1 %#llx, leader %td, %s %llu%s%s%s", i,
		      event->is_ours ? "chainpmu" : "other", attr->config, attr->config1,
		      event->leader - mix->events, attr->freq ? "frequency" : "period",
		      attr->sample_period, attr->pinned ? ", pinned" : "",
		      attr->inherit ? ", inherit" : "",
		      attr->enable_on_exec ? ", enable_on_exec" : "");
	}
}
