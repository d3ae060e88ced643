/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The reader for events with rdpmc_pairs, for arm64 user space.
 * Include <linux/chainpmu.h>, which describes the protocol, and not this file.
 */
#ifndef _UAPI_LINUX_CHAINPMU_READ_H
#define _UAPI_LINUX_CHAINPMU_READ_H

#include <linux/perf_event.h>
#include <linux/types.h>

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define CHAINPMU_ASM_ENTRY	".balign 32; hint 34\n"
#else
#define CHAINPMU_ASM_ENTRY	".balign 32\n"
#endif

/*
 * The page has lock at byte 8, index at 12 and offset at 16. A routine loads all three with
 * one LDP. On big-endian that puts lock in a register's high half, so both halves are compared.
 */
#ifdef __AARCH64EB__
#define CHAINPMU_ASM_LOCK_AND_INDEX	"ldr x14, [x15, 8]; mov w13, w14\n"
#define CHAINPMU_ASM_LOCKS		"x13, x14"
#else
#define CHAINPMU_ASM_LOCK_AND_INDEX	"ldp w14, w13, [x15, 8]\n"
#define CHAINPMU_ASM_LOCKS		"w13, w14"
#endif

/*
 * One pass through the protocol's loop. It takes the page in x15, the address of a pair's
 * previous count in x16, and chainpmu_read_routines() as the operand "routines". It leaves the
 * count in x17, and sets Z if that count is valid. With registers of its own, it spares the
 * caller the spills of an ordinary call.
 */
#define CHAINPMU_ASM_READ	\
	CHAINPMU_ASM_LOCK_AND_INDEX "add x13, %[routines], x13, lsl 5; blr x13\n"
#define CHAINPMU_ASM_READ_CHANGES	"x10", "x11", "x12", "x13", "x14", "x30", "memory"

/*
 * A counter's number is part of the MRS instruction, so each value of the page's index has a
 * routine, in 32 bytes. Returns the address of that table, of which the linker keeps one copy.
 * Objects built with another release can be in the same link: a changed table needs a new name.
 */
static inline __u64 chainpmu_read_routines(void)
{
	__u64 table;

	__asm__ inline("adrp %0, chainpmu_read_v2\n"
		".ifndef chainpmu_read_v2\n"
		".pushsection .text.chainpmu_read_v2,\"axG\",@progbits,chainpmu_read_v2,comdat\n"
		".weak chainpmu_read_v2\n"
		".hidden chainpmu_read_v2\n"
		".macro chainpmu_mrs x, counter\n"
		".if (\\counter) < 31\n"	/* MRS Xx, PMEVCNTR<counter>_EL0 */
		".inst 0xd53be800 + 32 * (\\counter) + \\x\n"
		".else; mrs x\\x, pmccntr_el0; .endif\n"
		".endm\n"
		".balign 4096\n"		/* so that ADRP alone gives the address */
		"chainpmu_read_v2:\n"

		/* Index 0 is no counter. The page's address is not 0, so this clears Z. */
		CHAINPMU_ASM_ENTRY
		"cmp x15, 0; ret\n"

		/* WHOLE, and then SIGNED. */
		".irp is_signed, 0, 1\n"
		".set .Lchainpmu_n, 0\n"
		".rept 32\n"
		CHAINPMU_ASM_ENTRY
		"chainpmu_mrs 17, .Lchainpmu_n\n"
		"ldp x13, x12, [x15, 8]\n"
		".if \\is_signed; add x17, x12, w17, sxtw; .else; add x17, x12, x17; .endif\n"
		"cmp " CHAINPMU_ASM_LOCKS "; ret\n"
		".set .Lchainpmu_n, .Lchainpmu_n + 1\n"
		".endr\n"
		".endr\n"

		/* PAIR. A routine also fills the room of its odd counter, which has no index. */
		".set .Lchainpmu_n, 0\n"
		".rept 15\n"
		CHAINPMU_ASM_ENTRY
		"chainpmu_mrs 11, (.Lchainpmu_n+1)\n"
		"isb\n"
		"chainpmu_mrs 17, .Lchainpmu_n\n"
		"isb\n"
		"chainpmu_mrs 10, (.Lchainpmu_n+1)\n"
		"ldp x13, x12, [x15, 8]\n"
		"orr x17, x17, x11, lsl 32; add x17, x12, x17\n"
		"ldr x12, [x16]\n"
		"cmp x17, x12; ccmp x10, x11, 0, hs; ccmp " CHAINPMU_ASM_LOCKS ", 0, eq\n"
		"b.ne .Lchainpmu_doubtful_pair\n"
		"str x17, [x16]; ret\n"
		".set .Lchainpmu_n, .Lchainpmu_n + 2\n"
		".endr\n"

		/*
		 * If the highs and the locks agree, the count is behind the previous one because a
		 * carry is late. The low halves then say how far the pair has gone on.
		 */
		".Lchainpmu_doubtful_pair:\n"
		"cmp x10, x11; ccmp " CHAINPMU_ASM_LOCKS ", 0, eq; b.ne 1f\n"
		"sub w17, w17, w12; add x17, x12, x17\n"
		"str x17, [x16]\n"
		"1: ret\n"

		".purgem chainpmu_mrs\n"
		".popsection\n"
		".endif"
		: "=r" (table));
	return table;
}

/* Keeps the reads that follow from overtaking the code before them. */
static __always_inline void chainpmu_read_barrier(void)
{
	__asm__ __volatile__("isb" : : : "memory");
}

/*
 * One attempt of chainpmu_read_directly(), for a caller that has another way to fall back on.
 * Returns 0, with nonsense in @count, if the page shows no counter or the read was disturbed.
 * Put one chainpmu_read_barrier() before any number of these.
 */
static __always_inline int chainpmu_read_once(const struct perf_event_mmap_page *page,
					      __u64 *last, __u64 *count)
{
	register const void *x15 __asm__("x15");
	register __u64 *x16 __asm__("x16");
	register __u64 x17 __asm__("x17");
	const __u64 routines = chainpmu_read_routines();
	int is_valid;

	x15 = page;
	x16 = last;
	__asm__ __volatile__(CHAINPMU_ASM_READ
#ifdef __GCC_ASM_FLAG_OUTPUTS__
			     : "=r" (x17), "=@cceq" (is_valid)
			     : [routines] "r" (routines), "r" (x15), "r" (x16) :
#else
			     "cset %w1, eq" : "=r" (x17), "=r" (is_valid)
			     : [routines] "r" (routines), "r" (x15), "r" (x16) : "cc",
#endif
			       CHAINPMU_ASM_READ_CHANGES);
	*count = x17;
	return is_valid;
}

/*
 * Reads the event whose first page is @page. @last is the caller's note of a pair's previous
 * count: start it at 0, and again after PERF_EVENT_IOC_RESET.
 * Returns 0, and leaves @count alone, if the page shows no counter.
 */
static __always_inline int chainpmu_read_directly(const struct perf_event_mmap_page *page,
						  __u64 *last, __u64 *count)
{
	__u64 value;

	chainpmu_read_barrier();
	while (__builtin_expect(!chainpmu_read_once(page, last, &value), 0)) {
		if (!page->index)
			return 0;
	}
	*count = value;
	return 1;
}

#endif /* _UAPI_LINUX_CHAINPMU_READ_H */
