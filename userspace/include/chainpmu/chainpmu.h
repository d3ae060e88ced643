/* SPDX-License-Identifier: MIT */
/*
 * Exact hardware counts for small pieces of code, from C99 or any language that calls C.
 * See chainpmu(3).
 *
 *     const char *names[] = {"cycles", "instructions"};
 *     struct chainpmu_set *set;
 *     struct chainpmu_count counts[2];
 *
 *     if (chainpmu_open(&set, names, 2, NULL) || chainpmu_start(set))
 *         fprintf(stderr, "%s\n", chainpmu_error());
 *     work();
 *     chainpmu_read(set, counts, 2);
 *
 * A function that returns int gives 0, or else an errno value; chainpmu_error() then has the
 * cause and the remedy. None lets an exception through. pthread_cancel() can end a thread in a
 * read or in chainpmu_region_enter(), and waits until any other function has returned.
 */
#ifndef CHAINPMU_CHAINPMU_H
#define CHAINPMU_CHAINPMU_H

/* NOLINTBEGIN(modernize-*): this is C */
#include <chainpmu/detail/reader.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The message of this thread's last error, or "". It is valid until the thread's next error. */
const char* chainpmu_error(void);

/* Whom or what to count. */
#define CHAINPMU_TARGET_THIS_THREAD 0
#define CHAINPMU_TARGET_PROCESS 1 /* all threads of the process `id`, present and future */
#define CHAINPMU_TARGET_CPU 2     /* whatever runs on the CPU `id` */

#define CHAINPMU_OPEN_KERNEL 0x01U   /* also count in the kernel and the hypervisor */
#define CHAINPMU_OPEN_CHILDREN 0x02U /* also count new threads and processes */
#define CHAINPMU_OPEN_CHAINED 0x04U  /* use pairs of counters where that spares the CPU a timer */
#define CHAINPMU_OPEN_TOGETHER 0x08U /* fail with E2BIG rather than let events take turns */
#define CHAINPMU_OPEN_SUBTRACT_OVERHEAD 0x10U /* take the library's own cost out of regions */
#define CHAINPMU_OPEN_MERGE_THREADS 0x20U     /* add a profile's finished threads together */

/* All zero, like a null pointer to it, counts the calling thread in user mode. */
struct chainpmu_options {
    int32_t target;
    int32_t id;
    uint32_t flags;
    uint32_t reserved[5];
};

struct chainpmu_count {
    /* What was really counted, never an estimate. */
    uint64_t value;
    /* For how long it was meant to count, and for how much of that it did. */
    uint64_t enabled_ns;
    uint64_t running_ns;
    /* 0 if the event was never on a counter, so that `value` means nothing. */
    uint64_t has_value;
};

/*
 * Events that are counted together. Any thread may read a set, but not while another starts,
 * stops, resets or closes it. Only chainpmu_open() can make one: the library keeps more than this.
 */
struct chainpmu_set {
    struct chainpmu_reader* reader; /* private: the first event's, for chainpmu_read_value() */
};

/*
 * Opens 1 to 128 events, stopped, by names such as "cycles", "inst_retired" or "r08". Errors:
 * ENOENT for an unknown name, ENOTSUP for an event that this CPU lacks, ENODEV if there are no
 * counters, EACCES if kernel.perf_event_paranoid forbids it, and EINVAL for a wrong argument.
 * After an error `*set` is null.
 */
int chainpmu_open(struct chainpmu_set** set, const char* const* names, size_t count,
                  const struct chainpmu_options* options);
/* Closes the events. `set` may be null. */
void chainpmu_close(struct chainpmu_set* set);

/* Starts counting, or goes on after a stop. */
int chainpmu_start(struct chainpmu_set* set);
/* Stops counting, and keeps what has been counted. */
int chainpmu_stop(struct chainpmu_set* set);
/* Makes counts and times start from zero, running or not. */
int chainpmu_reset(struct chainpmu_set* set);

/* Gives what has been counted since opening or a reset. `count` must be the number of events. */
int chainpmu_read(const struct chainpmu_set* set, struct chainpmu_count* counts, size_t count);
/* Gives just the first event's value, or ENODATA if it has none. */
int chainpmu_read_first(const struct chainpmu_set* set, uint64_t* value);
/* 1 if reads need no system call while the events are on counters, else 0. */
int chainpmu_reads_directly(const struct chainpmu_set* set);

/* Named regions of code, counted for each thread that enters them. Any thread may use it. */
struct chainpmu_profile;

/* One pass through a region. It belongs to the library from entering until leaving. */
struct chainpmu_region {
    void* opaque;
};

#define CHAINPMU_FORMAT_TEXT 0
#define CHAINPMU_FORMAT_JSON 1
#define CHAINPMU_FORMAT_CSV 2
#define CHAINPMU_REPORT_TOTALS 0x100 /* with any format: add the threads together */

/* As chainpmu_open(), for CHAINPMU_TARGET_THIS_THREAD only. It starts by itself. */
int chainpmu_profile_open(struct chainpmu_profile** profile, const char* const* names, size_t count,
                          const struct chainpmu_options* options);
/* Closes the counters of every thread. `profile` may be null. */
void chainpmu_profile_close(struct chainpmu_profile* profile);

/* Begins a pass. Passes may nest. A thread's first call opens its counters. */
int chainpmu_region_enter(struct chainpmu_profile* profile, const char* name,
                          struct chainpmu_region* region);
/* Ends it. That does nothing if entering failed, or the pass has ended already. */
void chainpmu_region_leave(struct chainpmu_region* region);

/* Gives the passes that have ended, by path, as text that the caller must free(). */
int chainpmu_profile_report(const struct chainpmu_profile* profile, int format, char** text);

#pragma GCC visibility pop

/* The same as chainpmu_read_first(), and the cheapest read there is. `set` must not be null. */
static inline __attribute__((always_inline)) int chainpmu_read_value(const struct chainpmu_set* set,
                                                                     uint64_t* value)
{
#ifdef __aarch64__
    __u64 count;

    if (__builtin_expect(chainpmu_read_own_once(set->reader, &count), 1)) {
        *value = count;
        return 0;
    }
#endif
    {
        /* So that the caller's variable can stay in a register. */
        uint64_t slowly = 0;
        const int error = chainpmu_read_first(set, &slowly);
        *value = slowly;
        return error;
    }
}

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
