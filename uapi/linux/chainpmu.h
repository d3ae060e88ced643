/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The perf_event_open() interface of the chainpmu PMU.
 *
 * Set perf_event_attr.type to the number in CHAINPMU_SYSFS_DIR "/type", and
 * fill in the fields below with CHAINPMU_SET(). Every other bit of config,
 * config1, config2 and config3 is reserved and must be zero.
 */
#ifndef _UAPI_LINUX_CHAINPMU_H
#define _UAPI_LINUX_CHAINPMU_H

#include <linux/types.h>

#define CHAINPMU_NAME			"chainpmu"
#define CHAINPMU_SYSFS_DIR		"/sys/bus/event_source/devices/" CHAINPMU_NAME

/* Goes before the name of a common event to make a name that no other PMU has. */
#define CHAINPMU_EVENT_NAME_PREFIX	CHAINPMU_NAME "_"

/* The PMUv3 event number. */
#define CHAINPMU_EVENT_WORD		config
#define CHAINPMU_EVENT_SHIFT		0
#define CHAINPMU_EVENT_WIDTH		16

/*
 * Where counters have 32 bits and the PMU has the CHAIN event, count on a pair
 * of them, which needs no timer. The count has 64 bits either way.
 */
#define CHAINPMU_LONG_WORD		config1
#define CHAINPMU_LONG_SHIFT		0
#define CHAINPMU_LONG_WIDTH		1

/* Lets the counted task read the counter without a system call: see "Direct reads". */
#define CHAINPMU_RDPMC_WORD		config1
#define CHAINPMU_RDPMC_SHIFT		1
#define CHAINPMU_RDPMC_WIDTH		1

/*
 * With a threshold, a cycle counts only if the event's number in that cycle is
 * not equal to it (compare 0), equal (1), at least it (2) or less (3). It adds that
 * number, or with count set, 1. The limit is in caps/threshold_max; 0 turns it off.
 */
#define CHAINPMU_THRESHOLD_COUNT_WORD	config1
#define CHAINPMU_THRESHOLD_COUNT_SHIFT	2
#define CHAINPMU_THRESHOLD_COUNT_WIDTH	1

#define CHAINPMU_THRESHOLD_COMPARE_WORD		config1
#define CHAINPMU_THRESHOLD_COMPARE_SHIFT	3
#define CHAINPMU_THRESHOLD_COMPARE_WIDTH	2

#define CHAINPMU_THRESHOLD_WORD		config1
#define CHAINPMU_THRESHOLD_SHIFT	5
#define CHAINPMU_THRESHOLD_WIDTH	12

/*
 * Ties the event to one type of core, or to none if 0. On other cores it counts
 * nothing while its running time goes on, so that tools do not scale it up.
 */
#define CHAINPMU_CORE_TYPE_WORD		config2
#define CHAINPMU_CORE_TYPE_SHIFT	0
#define CHAINPMU_CORE_TYPE_WIDTH	20

/* With rdpmc: the reader knows the extended index below, and so can be given a pair. */
#define CHAINPMU_RDPMC_PAIRS_WORD	config2
#define CHAINPMU_RDPMC_PAIRS_SHIFT	20
#define CHAINPMU_RDPMC_PAIRS_WIDTH	1

/*
 * Keeps the running thread's own count in PMCCNTR_EL0, for programs that read the
 * register with a bare MRS. The event must be CPU_CYCLES, pinned, alone in its group,
 * and count a task on any CPU without sampling; with inherit, each thread starts from
 * 0. A thread's second such event gets no counter.
 * With kernel.perf_user_access=1 the thread has access while the event is on that
 * counter, and gets SIGILL otherwise. The mapped page shows no counter.
 */
#define CHAINPMU_PMCCNTR_WORD		config2
#define CHAINPMU_PMCCNTR_SHIFT		21
#define CHAINPMU_PMCCNTR_WIDTH		1

/* From the fields of MIDR_EL1: Cortex-A53 is CHAINPMU_MAKE_CORE_TYPE(0x41, 0xd03). */
#define CHAINPMU_MAKE_CORE_TYPE(implementer, part)	((implementer) << 12 | (part))

/* @attr points to a perf_event_attr, and @field is CHAINPMU_EVENT or the like. */
#define CHAINPMU_MAX(field)		((1ULL << field##_WIDTH) - 1)
#define CHAINPMU_GET(attr, field)	\
	(((attr)->field##_WORD >> field##_SHIFT) & ((1ULL << field##_WIDTH) - 1))
#define CHAINPMU_SET(attr, field, value)	\
	chainpmu_set_bits(&(attr)->field##_WORD, field##_SHIFT, field##_WIDTH, value)

static inline void chainpmu_set_bits(__u64 *word, unsigned int shift, unsigned int width,
				     __u64 value)
{
	__u64 mask = ((1ULL << width) - 1) << shift;

	*word = (*word & ~mask) | ((value << shift) & mask);
}

/*
 * Direct reads
 *
 * With kernel.perf_user_access=1, a thread may map the first page of an rdpmc
 * event that counts it, and read the counter with MRS. No other thread may: it
 * would read its own CPU's counter. A forked child does not inherit the page.
 * While it reads, no other thread may reset or map the event, and turning the
 * switch off can kill it with SIGILL, as with the in-tree driver.
 * An event that has inherit set, or counts another process, shows no counter.
 *
 * Without rdpmc_pairs, the protocol is the one in <linux/perf_event.h>, and the
 * event takes one counter even if it is long. pmc_width changes while the event
 * runs, so it must be read inside the loop. Where the kernel does not fill that
 * in, as before Linux 5.17, such a reader is shown no counter.
 *
 * With rdpmc_pairs, the page's index also says how to read. Neither pmc_width
 * nor cap_user_rdpmc is needed, so this works on every kernel:
 *
 *	do {
 *		sequence = page->lock;
 *		index = page->index;
 *		if (!index)
 *			use read() instead;
 *		count = page->offset + value(index);
 *	} while (page->lock != sequence);
 *
 * For CHAINPMU_INDEX(method, n), where 31 is the cycle counter, value() is:
 *
 * WHOLE	counter n.
 * SIGNED	the low 32 bits of counter n, with their sign extended.
 * PAIR		counter n + 1 in the high half, and counter n in the low half.
 *		Read high, low, high with an ISB between, until both highs agree.
 *
 * The kernel changes lock whenever it touches the counter, so a value that was
 * read across a preemption or a migration is thrown away. The MRS itself does
 * not trap in that case, even if the event has lost its counter.
 *
 * Under a hypervisor a pair's carry can come late, and the count seems to go
 * back. If the previous read was under 2^31 events ago, the low half is enough.
 */
#define CHAINPMU_READ_WHOLE		0U
#define CHAINPMU_READ_SIGNED		1U
#define CHAINPMU_READ_PAIR		2U
#define CHAINPMU_INDEX(method, counter)	(1 + 32 * (method) + (counter))

#if defined(__aarch64__) && !defined(__KERNEL__)

#include <linux/perf_event.h>

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define CHAINPMU_ASM_ENTRY	".balign 32; hint 34\n"
#else
#define CHAINPMU_ASM_ENTRY	".balign 32\n"
#endif

/*
 * A counter's number is part of the MRS instruction, so a read calls into a table of
 * routines, 32 bytes to an index. These two frame a table of which the linker keeps
 * one copy, and put its address in operand 0.
 */
#define CHAINPMU_ASM_TABLE(name)						\
	"adrp %0, " #name "\n"							\
	"add %0, %0, :lo12:" #name "\n"						\
	".ifndef " #name "\n"							\
	".pushsection .text." #name ",\"axG\",@progbits," #name ",comdat\n"	\
	".weak " #name "\n"							\
	".hidden " #name "\n"							\
	".macro chainpmu_mrs x, counter\n"					\
	".if (\\counter) < 31\n"	/* MRS Xx, PMEVCNTR<counter>_EL0 */	\
	".inst 0xd53be800 + 32 * (\\counter) + \\x\n"				\
	".else; mrs x\\x, pmccntr_el0; .endif\n"				\
	".endm\n"								\
	".balign 32\n"								\
	#name ":\n"
#define CHAINPMU_ASM_TABLE_END	".purgem chainpmu_mrs\n.popsection\n.endif"

/*
 * These return the value in x17 and change only x14, x15 and the flags, which
 * spares their callers the spills of an ordinary call.
 */
static inline __u64 chainpmu_value_routines(void)
{
	__u64 table;

	__asm__ inline(CHAINPMU_ASM_TABLE(chainpmu_values_v1)
		"udf 0\n"

		".irp is_signed, 0, 1\n"
		".set .Lchainpmu_n, 0\n"
		".rept 31\n"
		CHAINPMU_ASM_ENTRY
		"chainpmu_mrs 17, .Lchainpmu_n\n"
		".if \\is_signed; sxtw x17, w17; .endif\n"
		"ret\n"
		".set .Lchainpmu_n, .Lchainpmu_n + 1\n"
		".endr\n"
		CHAINPMU_ASM_ENTRY
		"mrs x17, pmccntr_el0; ret\n"
		".endr\n"

		/* A pair's routine runs on into the room of its odd counter's. */
		".set .Lchainpmu_n, 0\n"
		".rept 15\n"
		CHAINPMU_ASM_ENTRY
		"1: chainpmu_mrs 15, (.Lchainpmu_n+1)\n"
		"isb\n"
		"chainpmu_mrs 17, .Lchainpmu_n\n"
		"isb\n"
		"chainpmu_mrs 14, (.Lchainpmu_n+1)\n"
		"cmp x14, x15; b.ne 1b\n"
		"orr x17, x17, x15, lsl 32; ret\n"
		".set .Lchainpmu_n, .Lchainpmu_n + 2\n"
		".endr\n"

		CHAINPMU_ASM_TABLE_END
		: "=r" (table));
	return table;
}

/* value() of the protocol. The ISB keeps the read from overtaking the code before it. */
static __always_inline __u64 chainpmu_value(__u32 index)
{
	register __u64 value __asm__("x17");

	__asm__ __volatile__("isb; blr %1"
			     : "=r" (value) : "r" (chainpmu_value_routines() + 32 * (__u64)index)
			     : "x14", "x15", "x30", "cc", "memory");
	return value;
}

/*
 * The protocol for rdpmc_pairs. @last is the reader's own note of a pair's
 * previous count: start it at 0, and again after PERF_EVENT_IOC_RESET.
 * Returns 0 if the page shows no counter.
 */
static __always_inline int chainpmu_read_directly(const struct perf_event_mmap_page *page,
						  __u64 *last, __u64 *count)
{
	__u32 sequence, index;
	__u64 value;

	/* The kernel writes the page on this CPU, so only the compiler needs barriers. */
	do {
		__asm__ __volatile__("" : : : "memory");
		sequence = page->lock;
		__asm__ __volatile__("" : : : "memory");
		index = page->index;
		if (__builtin_expect(!index, 0))
			return 0;
		value = chainpmu_value(index);
		value += (__u64)page->offset;
		__asm__ __volatile__("" : : : "memory");
	} while (__builtin_expect(page->lock != sequence, 0));

	if (index >= CHAINPMU_INDEX(CHAINPMU_READ_PAIR, 0)) {
		/* Once for each carry that has not come. */
		while (__builtin_expect(value < *last, 0))
			value += 1ULL << 32;
		*last = value;
	}
	*count = value;
	return 1;
}

struct chainpmu_reader {
	const void *thread;	/* the counted thread's thread pointer */
	const struct perf_event_mmap_page *page;
	__u64 reserved;
	__u64 last;		/* the note of chainpmu_read_directly() */
};

/* One instruction, so that no interrupt comes between the two. On big-endian the try fails. */
#ifdef __AARCH64EB__
#define CHAINPMU_ASM_LOCK_AND_OFFSET	"b chainpmu_counts_v1\n"
#else
#define CHAINPMU_ASM_LOCK_AND_OFFSET	"ldp x13, x12, [x15, 8]\n"
#endif

/*
 * The same protocol at its cheapest, for a caller that has a slow way to fall back on.
 * These routines also add the offset and compare the lock. They take the page in x15, the
 * sequence in w14 and the reader in x16; return the count in x17, with Z set if it holds;
 * and change x10 to x13.
 */
static inline __u64 chainpmu_count_routines(void)
{
	__u64 table;

	__asm__ inline(CHAINPMU_ASM_TABLE(chainpmu_counts_v1)
		CHAINPMU_ASM_ENTRY
		"cmp x15, 0; ret\n"

		".irp is_signed, 0, 1\n"
		".set .Lchainpmu_n, 0\n"
		".rept 32\n"
		CHAINPMU_ASM_ENTRY
		"chainpmu_mrs 17, .Lchainpmu_n\n"
		CHAINPMU_ASM_LOCK_AND_OFFSET
		".if \\is_signed; add x17, x12, w17, sxtw; .else; add x17, x12, x17; .endif\n"
		"cmp w13, w14; ret\n"
		".set .Lchainpmu_n, .Lchainpmu_n + 1\n"
		".endr\n"
		".endr\n"

		/* A count behind the last one, or two highs that differ, are for the slow way. */
		".set .Lchainpmu_n, 0\n"
		".rept 15\n"
		CHAINPMU_ASM_ENTRY
		"chainpmu_mrs 11, (.Lchainpmu_n+1)\n"
		"isb\n"
		"chainpmu_mrs 17, .Lchainpmu_n\n"
		"isb\n"
		"chainpmu_mrs 10, (.Lchainpmu_n+1)\n"
		CHAINPMU_ASM_LOCK_AND_OFFSET
		"orr x17, x17, x11, lsl 32; add x17, x12, x17\n"
		"ldr x12, [x16, 24]\n"
		"cmp x17, x12; ccmp x10, x11, 0, hs; ccmp w13, w14, 0, eq\n"
		"b.ne 1f; str x17, [x16, 24]\n"
		"1: ret\n"
		".set .Lchainpmu_n, .Lchainpmu_n + 2\n"
		".endr\n"

		CHAINPMU_ASM_TABLE_END
		: "=r" (table));
	return table;
}

/* Keeps the reads that follow from overtaking the code before them. */
static __always_inline void chainpmu_read_barrier(void)
{
	__asm__ __volatile__("isb" : : : "memory");
}

/*
 * Returns 0 if the page shows no counter, or anything has come in between. Of @reader it uses
 * only the note, and only for a pair. It has no barrier: put one chainpmu_read_barrier()
 * before any number of reads.
 */
static __always_inline int chainpmu_try_read(const struct perf_event_mmap_page *page,
					     struct chainpmu_reader *reader, __u64 *count)
{
	register const void *x15 __asm__("x15");
	register void *x16 __asm__("x16");
	register __u64 x17 __asm__("x17");
	const __u64 table = chainpmu_count_routines();
	int holds;

	x15 = page;
	x16 = reader;
	__asm__ __volatile__("ldp w14, w13, [x15, 8]; add x13, %[table], x13, lsl 5; blr x13\n"
#ifdef __GCC_ASM_FLAG_OUTPUTS__
			     : "=r" (x17), "=@cceq" (holds)
			     : [table] "r" (table), "r" (x15), "r" (x16) :
#else
			     "cset %w1, eq" : "=r" (x17), "=r" (holds)
			     : [table] "r" (table), "r" (x15), "r" (x16) : "cc",
#endif
			       "x10", "x11", "x12", "x13", "x14", "x30", "memory");
	*count = x17;
	return holds;
}

/* A whole try, with its barrier. It also fails in any thread but the reader's. */
static __always_inline int chainpmu_try_own_read(struct chainpmu_reader *reader, __u64 *count)
{
	const struct perf_event_mmap_page *page;
	const void *thread;

	/* The compiler would make two loads of it, around the branch. */
	__asm__("ldp %0, %1, %2" : "=r" (thread), "=r" (page) : "Q" (*reader));
	if (__builtin_expect(thread != __builtin_thread_pointer(), 0))
		return 0;

	chainpmu_read_barrier();
	return chainpmu_try_read(page, reader, count);
}

#endif /* __aarch64__ && !__KERNEL__ */

#endif /* _UAPI_LINUX_CHAINPMU_H */
