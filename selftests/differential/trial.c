// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <stdlib.h>

#include "compare.h"
#include "machine.h"
#include "trial.h"
#include "workload.h"

/* Direct reads are made from C, whose instructions are not known. This is more than all take. */
#define DIRECT_READS_COST	(2 * LOOP_LENGTH)

struct trial {
	struct mix mix;
	struct plan plan;
	struct matches *matches;
	bool counts_other_cpu;			/* the emulator may add that CPU's instructions */
	struct reading last[MAX_EVENTS];
	bool was_read_directly[MAX_EVENTS];
	__u64 direct_counts[MAX_EVENTS];
};

static bool has_full_coverage(struct reading from, struct reading to)
{
	return to.enabled - from.enabled == to.running - from.running;
}

static void note_match(struct matches *matches, const struct event *event,
		       const struct history *history)
{
	if (!event->is_ours) {
		matches->others++;
		return;
	}
	matches->ours++;
	matches->members += event->leader != event;
	matches->samplers += event->reader.page && event->reader.page->data_head;
	matches->after_reset += history->was_reset;
	matches->after_fork += history->saw_fork;
	matches->after_exec += history->saw_exec;
	matches->after_migration += history->saw_migration;
}

/*
 * Each reading is judged against the one before, so an event that once had to wait for a counter
 * is still compared afterwards. While it waits it may count less than is known, but never more.
 */
static bool read_is_right(struct trial *trial, const struct planned_read *read)
{
	const struct event *event = &trial->mix.events[read->event];
	struct reading last = trial->last[read->event], now = read->reading;
	__u64 start = read->history.was_reset ? 0 : last.count;
	__u64 known = start + read->history.instructions * event->per_instruction;
	bool is_covered = has_full_coverage(last, now);
	__u64 most = known;

	trial->last[read->event] = now;
	if (read->step->result != sizeof(now)) {
		warnx("the event is in its error state");
		return false;
	}
	if (!event->is_known)
		return count_is_at_least(start, now.count);

	/* All the emulator's CPUs together execute at most one instruction in a nanosecond. */
	if (trial->counts_other_cpu && event->per_instruction)
		most += now.running - last.running;
	if (!count_is_between(is_covered ? known : start, most, now.count))
		return false;

	if (is_covered && known != start && (!trial->counts_other_cpu || now.count == known))
		note_match(trial->matches, event, &read->history);
	return true;
}

/* In a crowded mix, an event could lose its counter between the look at its page and the read. */
static void read_all_directly(struct trial *trial)
{
	for (unsigned int i = 0; i < trial->mix.size && !trial->mix.is_crowded; i++) {
		struct event *event = &trial->mix.events[i];

		trial->was_read_directly[i] = event->is_reader && event->reader.page->index;
		if (trial->was_read_directly[i])
			trial->direct_counts[i] = read_directly(&event->reader);
	}
}

static bool direct_read_is_right(struct trial *trial, unsigned int index)
{
	const struct event *event = &trial->mix.events[index];
	struct reading last = trial->last[index], now = read_event(event->reader.fd);
	__u64 known = last.count +
		      trial->plan.histories[index].instructions * event->per_instruction;
	__u64 count = trial->direct_counts[index];

	if (!event->is_known || !has_full_coverage(last, now))
		return count_is_between(last.count, now.count, count);
	if (trial->counts_other_cpu)
		return count_is_between(known, now.count, count);

	trial->matches->direct_reads += known > 0;
	return count_is_between(known, known + DIRECT_READS_COST * event->per_instruction, count);
}

static void judge(struct trial *trial)
{
	const struct plan *plan = &trial->plan;

	check_results(&plan->script);
	for (unsigned int i = 0; i < plan->nr_children; i++) {
		if (plan->child_statuses[i])
			errx(EXIT_FAILURE, "a child's status is %#x", plan->child_statuses[i]);
	}

	for (const struct planned_read *read = plan->reads; read < plan->reads + plan->nr_reads;
	     read++) {
		if (read_is_right(trial, read))
			continue;
		print_mix(&trial->mix);
		errx(EXIT_FAILURE, "event %u is wrong at step %td", read->event,
		     read->step - plan->script.steps);
	}

	for (unsigned int i = 0; i < trial->mix.size; i++) {
		if (!trial->was_read_directly[i] || direct_read_is_right(trial, i))
			continue;
		print_mix(&trial->mix);
		errx(EXIT_FAILURE, "event %u is wrong when read directly", i);
	}
}

void run_trial(const struct conditions *conditions, struct matches *matches)
{
	static struct trial trial;

	trial.matches = matches;
	trial.counts_other_cpu = conditions->migration == MOVES_ITSELF && is_known_board();
	open_mix(&trial.mix, conditions->room);
	make_plan(&trial.plan, &trial.mix, conditions->migration, conditions->cpus);

	run_script(&trial.plan.script);
	if (conditions->allows_direct_reads)
		read_all_directly(&trial);
	judge(&trial);
}
