// SPDX-License-Identifier: GPL-2.0

#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "chance.h"
#include "known_program.h"
#include "plan.h"

#define ACTIONS		48

#define CALL(number, ...)	((struct step) { .call = (number), .arguments = { __VA_ARGS__ } })

enum task { PARENT, CHILD };

static unsigned int leader_of(const struct plan *plan, unsigned int event)
{
	return plan->mix->events[event].leader - plan->mix->events;
}

static bool is_counting(const struct plan *plan, unsigned int event)
{
	return plan->is_enabled[event] && plan->is_enabled[leader_of(plan, event)];
}

/* Most loops are short. A few last milliseconds, so that timers expire and events take turns. */
static struct step *add_step(struct plan *plan, enum task task, struct step step)
{
	step.iterations = 1 + below(one_in(12) ? 12000 : 200);
	for (unsigned int i = 0; i < plan->mix->size; i++) {
		if (!is_counting(plan, i) || (task == CHILD && !plan->mix->events[i].attr.inherit))
			continue;
		plan->histories[i].instructions += cost_of(&step);
		plan->histories[i].saw_fork |= task == CHILD;
	}
	return append_step(&plan->script, step);
}

static void add_ioctl(struct plan *plan, unsigned int event, unsigned long request)
{
	add_step(plan, PARENT, CALL(SYS_ioctl, plan->mix->events[event].reader.fd, request));
}

static void set_enabled(struct plan *plan, unsigned int event, bool enable)
{
	add_ioctl(plan, event, enable ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE);
	plan->is_enabled[event] = enable;
}

static void set_all_enabled(struct plan *plan, bool enable)
{
	int option = enable ? PR_TASK_PERF_EVENTS_ENABLE : PR_TASK_PERF_EVENTS_DISABLE;

	add_step(plan, PARENT, CALL(SYS_prctl, option));
	for (unsigned int i = 0; i < plan->mix->size; i++)
		plan->is_enabled[i] = enable;
}

static void reset(struct plan *plan, unsigned int event)
{
	/* The perf core does not reset what children that have ended have added. */
	if (plan->mix->events[event].attr.inherit && plan->nr_children)
		return;
	add_ioctl(plan, event, PERF_EVENT_IOC_RESET);
	plan->histories[event] = (struct history) { .was_reset = true };
}

static void add_read(struct plan *plan, unsigned int event)
{
	struct planned_read *read = &plan->reads[plan->nr_reads++];

	read->step = add_step(plan, PARENT, CALL(SYS_read, plan->mix->events[event].reader.fd,
						 (__u64)&read->reading, sizeof(read->reading)));
	read->event = event;
	read->history = plan->histories[event];
	plan->histories[event] = (struct history) { 0 };
}

/* The longest nap outlasts the driver's timer, which then lapses. */
static void give_way(struct plan *plan, enum task task)
{
	static const struct timespec naps[] = {
		{ .tv_nsec = 20000 }, { .tv_nsec = 1000000 }, { .tv_nsec = 25000000 },
	};

	if (one_in(3))
		add_step(plan, task, CALL(SYS_sched_yield));
	else
		add_step(plan, task, CALL(SYS_nanosleep, (__u64)&naps[one_in(8) ? 2 : below(2)]));
}

static void exec_in_child(struct plan *plan)
{
	static const char *const arguments[] = { KNOWN_PROGRAM, NULL };

	add_step(plan, CHILD, CALL(SYS_execve, (__u64)KNOWN_PROGRAM, (__u64)arguments));
	for (unsigned int i = 0; i < plan->mix->size; i++) {
		const struct event *event = &plan->mix->events[i];
		bool is_on = plan->is_enabled[i] || event->attr.enable_on_exec;
		bool leader_is_on = plan->is_enabled[leader_of(plan, i)] ||
				    event->leader->attr.enable_on_exec;

		if (event->attr.inherit && is_on && leader_is_on) {
			plan->histories[i].instructions += KNOWN_PROGRAM_INSTRUCTIONS;
			plan->histories[i].saw_exec = true;
		}
	}

	/* The child gets here only if the exec has failed. */
	append_step(&plan->script, (struct step) { 1, SYS_exit, { EXIT_FAILURE } });
}

/* The parent leaves the events alone while the child lives, since either may run first. */
static void fork_and_wait(struct plan *plan)
{
	struct step *fork = add_step(plan, PARENT, CALL(SYS_clone, SIGCHLD));
	int *status = &plan->child_statuses[plan->nr_children++];

	for (unsigned int left = below(3); left; left--)
		give_way(plan, CHILD);
	if (one_in(2))
		exec_in_child(plan);
	else
		add_step(plan, CHILD, CALL(SYS_exit, EXIT_SUCCESS));
	end_child_steps(&plan->script, fork);

	for (unsigned int left = below(3); left; left--)
		give_way(plan, PARENT);
	add_step(plan, PARENT, CALL(SYS_wait4, -1, (__u64)status));
}

/* Adds a move from the CPU *@now to the other of @cpus. */
static void migrate(struct plan *plan, enum migration migration, const int cpus[2], int *now)
{
	static cpu_set_t sets[2];
	int which = *now == cpus[0];

	*now = cpus[which];
	CPU_SET(*now, &sets[which]);
	if (migration == MOVES_ITSELF)
		add_step(plan, PARENT,
			 CALL(SYS_sched_setaffinity, 0, sizeof(*sets), (__u64)&sets[which]));
	else
		add_step(plan, PARENT, CALL(SYS_kill, getpid(), SIGSTOP));

	for (unsigned int i = 0; i < plan->mix->size; i++)
		plan->histories[i].saw_migration |= is_counting(plan, i);
}

static void add_action(struct plan *plan)
{
	unsigned int event = below(plan->mix->size);

	switch (below(32)) {
	case 0 ... 5:
		set_enabled(plan, event, true);
		break;
	case 6 ... 8:
		set_enabled(plan, event, false);
		break;
	case 9:
		set_all_enabled(plan, !one_in(3));
		break;
	case 10 ... 12:
		reset(plan, event);
		break;
	case 13 ... 22:
		add_read(plan, event);
		break;
	case 23:
		fork_and_wait(plan);
		break;
	default:
		give_way(plan, PARENT);
	}
}

void make_plan(struct plan *plan, const struct mix *mix, enum migration migration,
	       const int cpus[2])
{
	/* Being moved takes a CPU offline, which is slow. */
	unsigned int between_moves = migration == IS_MOVED ? ACTIONS / 2 : ACTIONS / 8;
	int cpu = sched_getcpu();

	plan->mix = mix;
	for (unsigned int i = 0; i < mix->size; i++)
		plan->is_enabled[i] = !mix->events[i].attr.disabled;
	for (unsigned int i = 0; i < mix->size; i++) {
		if (!plan->is_enabled[i] && !one_in(4))
			set_enabled(plan, i, true);
	}

	for (unsigned int action = 0; action < ACTIONS; action++) {
		add_action(plan);
		if (migration != STAYS && action % between_moves == between_moves / 2)
			migrate(plan, migration, cpus, &cpu);
	}

	for (unsigned int i = 0; i < mix->size; i++)
		add_read(plan, i);
}
