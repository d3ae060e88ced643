// SPDX-License-Identifier: GPL-2.0
/*
 * The reader in the uapi header, against a made-up page. With no access every
 * MRS traps, and a signal handler plays a PMU that has all 32 counters.
 */

#include <signal.h>
#include <ucontext.h>

#include "selftest.h"

#define GAVE_UP	(~0ULL)

static struct perf_event_mmap_page page;
static __u64 counters[MAX_COUNTERS], last;
static void (*after_read)(int reads_so_far);
static int reads;

/* The assembler's encodings, to check the header's arithmetic against. */
static const __u32 *mrs_instructions(void)
{
	const __u32 *table;

	asm("adr %0, 1f; b 2f\n"
	    "1: .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27\n"
	    "mrs x0, pmevcntr\\n\\()_el0\n"
	    ".endr\n"
	    "mrs x0, pmevcntr28_el0; mrs x0, pmevcntr29_el0; mrs x0, pmevcntr30_el0\n"
	    "mrs x0, pmccntr_el0\n"
	    "2:" : "=r" (table));
	return table;
}

static void emulate_mrs(int signal, siginfo_t *info, void *context)
{
	mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;
	__u32 instruction = *(__u32 *)registers->pc;
	int index = 0;

	while (mrs_instructions()[index] != (instruction & ~31U)) {
		if (++index == MAX_COUNTERS)
			abort();
	}
	registers->regs[instruction & 31] = counters[index];
	registers->pc += 4;
	if (after_read)
		after_read(++reads);
}

static void show(unsigned int method, unsigned int counter)
{
	struct sigaction action = { .sa_sigaction = emulate_mrs, .sa_flags = SA_SIGINFO };

	sigaction(SIGILL, &action, NULL);
	page.index = CHAINPMU_INDEX(method, counter);
}

static __u64 read_as(unsigned int method, unsigned int counter)
{
	__u64 count = 0;

	show(method, counter);
	chainpmu_read_directly(&page, &last, &count);
	return count;
}

TEST(every_index_reads_its_own_counter)
{
	page.offset = 1000;
	for (int i = 0; i < MAX_COUNTERS; i++)
		counters[i] = 0x80000000 + i;

	for (int i = 0; i < MAX_COUNTERS; i++) {
		EXPECT_EQ(1000 + 0x80000000ULL + i, read_as(CHAINPMU_READ_WHOLE, i));
		if (i < CYCLE_COUNTER)
			EXPECT_EQ(1000 - 0x80000000LL + i, read_as(CHAINPMU_READ_SIGNED, i));
		if (i % 2 == 0 && i < 30)
			EXPECT_EQ(1000 + (counters[i + 1] << 32) + counters[i],
				  read_as(CHAINPMU_READ_PAIR, i));
	}
}

TEST(no_index_means_no_read)
{
	__u64 count = 7;

	EXPECT_EQ(0, chainpmu_read_directly(&page, &last, &count));
	EXPECT_EQ(7, count);
}

static int carry_after;

static void carry(int reads_so_far)
{
	if (reads_so_far == carry_after) {
		counters[2] = 3;
		counters[3]++;
	}
}

TEST(carry_in_the_middle_of_a_pair)
{
	after_read = carry;
	for (carry_after = 1; carry_after <= 2; carry_after++) {
		reads = 0;
		last = 0;
		counters[2] = WRAP - 1;
		counters[3] = 5;
		EXPECT_EQ(6 * WRAP + 3, read_as(CHAINPMU_READ_PAIR, 2));
	}
}

TEST(late_carry)
{
	counters[0] = WRAP - 1;
	EXPECT_EQ(WRAP - 1, read_as(CHAINPMU_READ_PAIR, 0));
	counters[0] = 3;
	EXPECT_EQ(WRAP + 3, read_as(CHAINPMU_READ_PAIR, 0));
	counters[1] = 1;
	EXPECT_EQ(WRAP + 3, read_as(CHAINPMU_READ_PAIR, 0));

	/* Two are missing, and the page has an offset. */
	page.offset = -10;
	last = 3 * WRAP - 20;
	EXPECT_EQ(3 * WRAP - 7, read_as(CHAINPMU_READ_PAIR, 0));
	EXPECT_EQ(3 * WRAP - 7, last);
}

static void move_to_another_counter(int reads_so_far)
{
	if (reads_so_far == 1) {
		page.lock += 2;
		page.index = CHAINPMU_INDEX(CHAINPMU_READ_WHOLE, 4);
		page.offset = 50;
	}
}

TEST(preemption_in_the_middle)
{
	after_read = move_to_another_counter;
	counters[1] = 999;
	counters[4] = 8;
	EXPECT_EQ(58, read_as(CHAINPMU_READ_WHOLE, 1));
}

/* A single attempt, as the library's inline reads make. */
static __u64 try_as(unsigned int method, unsigned int counter)
{
	__u64 count;

	show(method, counter);
	return chainpmu_read_once(&page, &last, &count) ? count : GAVE_UP;
}

TEST(one_try_gives_up_without_an_index)
{
	/* That is index 0. */
	EXPECT_EQ(GAVE_UP, try_as(CHAINPMU_READ_WHOLE, -1));
}

TEST(one_try_gives_up_at_a_carry)
{
	after_read = carry;
	carry_after = 1;
	counters[2] = WRAP - 1;
	EXPECT_EQ(GAVE_UP, try_as(CHAINPMU_READ_PAIR, 2));
	EXPECT_EQ(0, last);
}

/* The second time round the count is behind the note, and must not pass for a late carry. */
TEST(one_try_gives_up_at_a_preemption)
{
	after_read = move_to_another_counter;
	for (__u64 note = 0; note <= WRAP; note += WRAP) {
		last = note;
		for (int method = CHAINPMU_READ_WHOLE; method <= CHAINPMU_READ_PAIR; method++) {
			reads = 0;
			EXPECT_EQ(GAVE_UP, try_as(method, 0));
			EXPECT_EQ(note, last);
		}
	}
}

TEST_HARNESS_MAIN
