// SPDX-License-Identifier: GPL-2.0
/* On a KVM host, exclude_guest and exclude_host tell a guest's work from its thread's. */

#include <sched.h>
#include <sys/prctl.h>

#include "reader.h"
#include "ring.h"
#include "selftest.h"
#include "vm.h"

/* Iterations of the known loop. */
#define GUEST_KERNEL	60000
#define GUEST_USER	(2 * GUEST_KERNEL)
#define HOST_USER	(4 * GUEST_KERNEL)

#define REPORT		0x100000

static struct guest create_busy_guest(void)
{
	const char *code, *end;

	asm("	adr	%[code], 0f\n"
	    "	adr	%[end], 3f\n"
	    "	b	3f\n"
	    "0:	mov	x0, %[kernel]\n"
	    "	mov	x1, #0\n"
	    "1:	.rept	%c[length] - 2\n"
	    "	nop\n"
	    "	.endr\n"
	    "	subs	x0, x0, #1\n"
	    "	b.ne	1b\n"
	    "	cbnz	x1, 2f\n"
	    /* Goes to EL0, with interrupts masked, to loop twice as long. */
	    "	mov	x0, %[kernel]\n"
	    "	add	x0, x0, x0\n"
	    "	mov	x1, %[report]\n"
	    "	adr	x2, 1b\n"
	    "	msr	elr_el1, x2\n"
	    "	mov	x2, #0x3c0\n"
	    "	msr	spsr_el1, x2\n"
	    "	eret\n"
	    "2:	str	x0, [x1]\n"
	    "3:"
	    : [code] "=&r" (code), [end] "=r" (end)
	    : [kernel] "i" (GUEST_KERNEL), [length] "i" (LOOP_LENGTH), [report] "i" (REPORT));
	return create_guest(code, end, false);
}

FIXTURE(host) {
	struct guest guest;
};

FIXTURE_SETUP(host)
{
	REQUIRE(exists("/dev/kvm"), "kvm");
	stay_on_this_cpu();
	self->guest = create_busy_guest();
}

FIXTURE_TEARDOWN(host)
{
	restore_settings();
}

static void work_in_both(struct guest *guest)
{
	prctl(PR_TASK_PERF_EVENTS_ENABLE);
	await_report(guest, REPORT);
	spin(HOST_USER);
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
}

enum side { HOST, GUEST, BOTH };

static struct perf_event_attr on_side(struct perf_event_attr attr, enum side side)
{
	attr.exclude_guest = side == HOST;
	attr.exclude_host = side == GUEST;
	return attr;
}

TEST_F(host, user_mode_is_split_exactly)
{
	int fds[BOTH + 1];

	REQUIRE_COUNTERS(ARRAY_SIZE(fds));
	for (enum side side = HOST; side <= BOTH; side++)
		fds[side] = open_event(on_side(user_event(INST_RETIRED, false), side), THIS_TASK,
				       ANY_CPU, NO_GROUP);
	work_in_both(&self->guest);

	EXPECT_TRUE(counts_iterations(HOST_USER, read_count(fds[HOST])));
	EXPECT_TRUE(counts_iterations(GUEST_USER, read_count(fds[GUEST])));
	EXPECT_TRUE(count_is(read_count(fds[BOTH]),
			     read_count(fds[HOST]) + read_count(fds[GUEST])));
}

/* Without VHE the guest is also charged for what the host does on the way in and out. */
TEST_F(host, kernels_are_told_apart)
{
	struct perf_event_attr attr = unfiltered(user_event(INST_RETIRED, false));
	const __u64 due = GUEST_KERNEL * LOOP_LENGTH;
	int host, guest;

	REQUIRE_COUNTERS(2);
	attr.exclude_user = 1;
	host = open_event(on_side(attr, HOST), THIS_TASK, ANY_CPU, NO_GROUP);
	guest = open_event(on_side(attr, GUEST), THIS_TASK, ANY_CPU, NO_GROUP);
	work_in_both(&self->guest);

	TH_LOG("%llu in the host, %llu in the guest", read_count(host), read_count(guest));
	EXPECT_LT(0, read_count(host));
	EXPECT_GT(due / 2, read_count(host));
	EXPECT_TRUE(count_is_between(due, due + due / 8 - 1, read_count(guest)));
}

TEST_F(host, samples_stay_on_their_side)
{
	struct perf_event_attr attr = unfiltered(user_event(INST_RETIRED, false));
	struct ring host, guest;
	struct summary summary;

	REQUIRE_COUNTERS(2);
	attr = with_period(attr, 4000000);
	host = open_ring(on_side(attr, HOST), THIS_TASK, ANY_CPU);
	guest = open_ring(on_side(attr, GUEST), THIS_TASK, ANY_CPU);
	work_in_both(&self->guest);

	summary = summarize(&host);
	EXPECT_LE(10, summary.user);
	/* The core calls a sample the guest's if it is anywhere in KVM_RUN. */
	EXPECT_GE(summary.user + summary.kernel + 2, summary.samples);
	summary = summarize(&guest);
	EXPECT_LE(10, summary.samples);
	EXPECT_EQ(0, summary.user + summary.kernel);
}

/* Preempts its parent again and again, and exits with how often it could read a counter. */
static pid_t start_snooper(void)
{
	pid_t child = fork();
	int reads = 0;

	if (child)
		return child;

	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param) { .sched_priority = 1 });
	for (int round = 0; round < 20; round++) {
		usleep(2000);
		reads += !reading_a_counter_traps();
	}
	_exit(reads);
}

/* KVM saves the register that grants access, and puts it back as the thread is switched out. */
TEST_F(host, a_readers_access_stays_with_its_thread)
{
	pid_t snooper;

	REQUIRE(has_direct_reads(), "direct-reads");
	start_reader(user_event(INST_RETIRED, false));
	snooper = start_snooper();
	usleep(1000);
	await_report(&self->guest, REPORT);
	EXPECT_FALSE(reading_a_counter_traps());
	reap(snooper);
}

TEST_F(host, access_ends_if_the_switch_goes_off_during_a_guests_run)
{
	pid_t switcher;

	REQUIRE(has_direct_reads(), "direct-reads");
	start_reader(user_event(INST_RETIRED, false));
	switcher = fork();
	if (!switcher) {
		sched_setscheduler(0, SCHED_FIFO, &(struct sched_param) { .sched_priority = 1 });
		usleep(5000);
		write_text(USER_ACCESS, "0");
		_exit(!reading_a_counter_traps());
	}
	await_report(&self->guest, REPORT);
	reap(switcher);
	EXPECT_TRUE(reading_a_counter_traps());
}

/* KVM sets a guest's overflow flag when the in-tree driver's handler tells it to. */
TEST(a_guests_counter_overflows)
{
	const char *code, *end;
	struct guest guest;

	REQUIRE(exists("/dev/kvm"), "kvm");
	REQUIRE(!is_only_core_pmu(), "in-tree");
	stay_on_this_cpu();
	asm("	adr	%[code], 0f\n"
	    "	adr	%[end], 3f\n"
	    "	b	3f\n"
	    /* The cycle counter, at 32 bits, a million short of its overflow. */
	    "0:	mov	w0, #-0x100000\n"
	    "	msr	pmccntr_el0, x0\n"
	    "	msr	pmccfiltr_el0, xzr\n"
	    "	mov	x0, #0x80000000\n"
	    "	msr	pmovsclr_el0, x0\n"
	    "	msr	pmcntenset_el0, x0\n"
	    "	mov	x0, #1\n"
	    "	msr	pmcr_el0, x0\n"
	    "	mov	x0, #0x40000\n"
	    "1:	.rept	%c[length] - 2\n"
	    "	nop\n"
	    "	.endr\n"
	    "	subs	x0, x0, #1\n"
	    "	b.ne	1b\n"
	    "	mrs	x0, pmovsset_el0\n"
	    "	mov	x1, %[report]\n"
	    "	str	x0, [x1]\n"
	    "3:"
	    : [code] "=&r" (code), [end] "=r" (end)
	    : [length] "i" (LOOP_LENGTH), [report] "i" (REPORT));
	guest = create_guest(code, end, true);
	EXPECT_TRUE(await_report(&guest, REPORT) & 1ULL << CYCLE_COUNTER);
}

TEST(without_a_guest_exclude_host_counts_nothing)
{
	struct perf_event_attr attr = unfiltered(user_event(INST_RETIRED, true));
	int fd = open_event(on_side(attr, GUEST), THIS_TASK, ANY_CPU, NO_GROUP);

	count_loop(1000);
	EXPECT_LT(0, read_event(fd).running);
	EXPECT_EQ(0, read_count(fd));
}

TEST_HARNESS_MAIN
