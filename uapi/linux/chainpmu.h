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
 * An event that has inherit set, or counts another process, shows no counter.
 *
 * Without rdpmc_pairs, the protocol is the one in <linux/perf_event.h>, and the
 * event takes one counter even if it is long. pmc_width changes while the event
 * runs, so it must be read inside the loop.
 *
 * With rdpmc_pairs, the page's index also says how to read, and pmc_width is
 * not needed:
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

/* The ISB keeps the read from overtaking the code before it. The name is PMEVCNTR<n>_EL0's. */
#define CHAINPMU_MRS(value, high, low)						\
	__asm__ __volatile__("isb; mrs %0, s3_3_c14_c%c1_%c2"			\
			     : "=r" (value) : "i" (8 + (high)), "i" (low) : "memory")

/* A counter's number is part of the instruction, so each needs functions of its own. */
#define CHAINPMU_DEFINE_READERS(n)						\
static inline __u64 chainpmu_whole_##n(void)					\
{										\
	__u64 value;								\
										\
	CHAINPMU_MRS(value, n##U / 8, n##U % 8);				\
	return value;								\
}										\
static inline __u64 chainpmu_signed_##n(void)					\
{										\
	return (__u64)(__s32)chainpmu_whole_##n();				\
}										\
static inline __u64 chainpmu_pair_##n(void)					\
{										\
	__u64 high, low, high_again;						\
										\
	do {									\
		CHAINPMU_MRS(high, n##U / 8, n##U % 8 | 1);			\
		CHAINPMU_MRS(low, n##U / 8, n##U % 8);				\
		CHAINPMU_MRS(high_again, n##U / 8, n##U % 8 | 1);		\
	} while (high != high_again);						\
	return high << 32 | low;						\
}

CHAINPMU_DEFINE_READERS(0) CHAINPMU_DEFINE_READERS(1) CHAINPMU_DEFINE_READERS(2)
CHAINPMU_DEFINE_READERS(3) CHAINPMU_DEFINE_READERS(4) CHAINPMU_DEFINE_READERS(5)
CHAINPMU_DEFINE_READERS(6) CHAINPMU_DEFINE_READERS(7) CHAINPMU_DEFINE_READERS(8)
CHAINPMU_DEFINE_READERS(9) CHAINPMU_DEFINE_READERS(10) CHAINPMU_DEFINE_READERS(11)
CHAINPMU_DEFINE_READERS(12) CHAINPMU_DEFINE_READERS(13) CHAINPMU_DEFINE_READERS(14)
CHAINPMU_DEFINE_READERS(15) CHAINPMU_DEFINE_READERS(16) CHAINPMU_DEFINE_READERS(17)
CHAINPMU_DEFINE_READERS(18) CHAINPMU_DEFINE_READERS(19) CHAINPMU_DEFINE_READERS(20)
CHAINPMU_DEFINE_READERS(21) CHAINPMU_DEFINE_READERS(22) CHAINPMU_DEFINE_READERS(23)
CHAINPMU_DEFINE_READERS(24) CHAINPMU_DEFINE_READERS(25) CHAINPMU_DEFINE_READERS(26)
CHAINPMU_DEFINE_READERS(27) CHAINPMU_DEFINE_READERS(28) CHAINPMU_DEFINE_READERS(29)
CHAINPMU_DEFINE_READERS(30)

static inline __u64 chainpmu_cycle_counter(void)
{
	__u64 value;

	__asm__ __volatile__("isb; mrs %0, pmccntr_el0" : "=r" (value) : : "memory");
	return value;
}

#define CHAINPMU_READERS(f) {									\
	f##0, f##1, f##2, f##3, f##4, f##5, f##6, f##7, f##8, f##9, f##10,	\
	f##11, f##12, f##13, f##14, f##15, f##16, f##17, f##18, f##19, f##20, f##21,	\
	f##22, f##23, f##24, f##25, f##26, f##27, f##28, f##29, f##30,	\
	chainpmu_cycle_counter }

/*
 * The protocol for rdpmc_pairs. @last is the reader's own note of a pair's
 * previous count: start it at 0, and again after PERF_EVENT_IOC_RESET.
 * Returns 0 if the event is not on a counter, or access is switched off.
 */
static inline int chainpmu_read_directly(const struct perf_event_mmap_page *page,
					 __u64 *last, __u64 *count)
{
	static const union {
		__u64 (*by_method[3][32])(void);
		__u64 (*by_index[3 * 32])(void);
	} readers = { {
		CHAINPMU_READERS(chainpmu_whole_),
		CHAINPMU_READERS(chainpmu_signed_),
		CHAINPMU_READERS(chainpmu_pair_),
	} };
	__u32 sequence, index;
	__u64 value;

	do {
		sequence = __atomic_load_n(&page->lock, __ATOMIC_RELAXED);
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
		index = __atomic_load_n(&page->index, __ATOMIC_RELAXED);
		if (__builtin_expect(!index, 0))
			return 0;
		value = readers.by_index[(__u64)index - 1]() + (__u64)page->offset;
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
	} while (__builtin_expect(__atomic_load_n(&page->lock, __ATOMIC_RELAXED) != sequence, 0));

	if (index >= CHAINPMU_INDEX(CHAINPMU_READ_PAIR, 0)) {
		if (__builtin_expect(value < *last, 0))
			value = *last + (__u32)(value - *last);
		*last = value;
	}
	*count = value;
	return 1;
}

#endif /* __aarch64__ && !__KERNEL__ */

#endif /* _UAPI_LINUX_CHAINPMU_H */
