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
 *
 * chainpmu_read_directly(), in the file that is included below, does all this.
 */
#define CHAINPMU_READ_WHOLE		0U
#define CHAINPMU_READ_SIGNED		1U
#define CHAINPMU_READ_PAIR		2U
#define CHAINPMU_INDEX(method, counter)	(1 + 32 * (method) + (counter))

#if defined(__aarch64__) && !defined(__KERNEL__)
#include <linux/chainpmu_read.h>
#endif

#endif /* _UAPI_LINUX_CHAINPMU_H */
