/* SPDX-License-Identifier: MIT */
/* What the inline reads of C and of C++ share. None of it is for programs to use. */
#ifndef CHAINPMU_DETAIL_READER_H
#define CHAINPMU_DETAIL_READER_H

/* NOLINTBEGIN(modernize-*): this is C */
#include <linux/chainpmu.h>
#include <linux/perf_event.h>
#include <stddef.h>

/*
 * One event, as the counted thread reads it. C programs have this layout compiled in, so it never
 * changes. It is all zero if reads need a system call, and in a forked child.
 */
struct chainpmu_reader {
    const void* thread; /* the counted thread's thread pointer */
    const struct perf_event_mmap_page* page;
    __u64 unused;
    __u64 last; /* for chainpmu_read_directly() */
};

#ifdef __aarch64__
/* One attempt at a direct read, with its barrier. It also fails in any thread but the reader's. */
static inline __attribute__((always_inline)) int
chainpmu_read_own_once(struct chainpmu_reader* reader, __u64* count)
{
    const void* thread;
    const struct perf_event_mmap_page* page;
    __u64* last;

    /* thread = reader->thread, page = reader->page and last = &reader->last, in one instruction. */
    __asm__ __volatile__("ldp %0, %1, [%2], %4"
                         : "=r"(thread), "=r"(page), "=r"(last)
                         : "2"(reader), "i"(offsetof(struct chainpmu_reader, last))
                         : "memory");
    if (__builtin_expect(thread != __builtin_thread_pointer(), 0)) {
        return 0;
    }

    chainpmu_read_barrier();
    return chainpmu_read_once(page, last, count);
}
#endif
/* NOLINTEND(modernize-*) */

#endif
