// SPDX-License-Identifier: MIT
// usage: subject MODE [NUMBER]
// A program whose profile is known. Most modes cause a known number of page faults in one place,
// and those can be sampled one by one on any machine. -DLEAF=NAME renames that place.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#ifndef LEAF
#define LEAF leaf
#endif
#define APART __attribute__((noipa))

enum { page = 65536 };

static volatile long sink;

// It pauses first, so that the faults that follow find a recorder's buffers empty.
static char* fresh_pages(long count)
{
    usleep(20000);
    const size_t size = (size_t)count * page;
    char* pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, size, MADV_NOHUGEPAGE);
    return pages;
}

APART void LEAF(volatile char* pages, long count)
{
    while (count-- > 0) {
        pages[count * page] = 1; // the line of the faults
    }
}

APART void spin(long rounds)
{
    while (rounds-- > 0) {
        __asm__ volatile("");
    }
}

// With a negative count, each spins for that many rounds.
APART void caller_a(long count)
{
    count < 0 ? spin(-count) : LEAF(fresh_pages(count), count);
    sink = 1;
}

APART void caller_b(long count)
{
    count < 0 ? spin(-count) : LEAF(fresh_pages(count), count);
    sink = 2;
}

static inline __attribute__((always_inline)) void inner(volatile char* pages)
{
    for (long index = 0; index < 20; ++index) {
        pages[index * page] = 1;
    }
}

APART void outer(char* pages)
{
    inner(pages);
}

APART void recurse(long depth, long count)
{
    depth > 1 ? recurse(depth - 1, count) : caller_a(count);
    sink = depth;
}

APART void large_frame(void)
{
    volatile char room[100000];
    room[0] = 1;
    caller_a(40);
    sink = room[0];
}

static void* in_thread(void* unused)
{
    pthread_setname_np(pthread_self(), "helper");
    caller_b(30);
    return unused;
}

// A symbol with no size, and no call frame information.
void bare_store(char* address);
extern const char bare_store_end[];
__asm__(".text\n.globl bare_store\nbare_store:\n"
#ifdef __aarch64__
        "strb wzr, [x0]\n"
#else
        "movb $0, (%rdi)\n"
#endif
        "ret\n.globl bare_store_end\nbare_store_end: nop");

APART void call_often(void (*function)(char*))
{
    char* pages = fresh_pages(20);
    for (long index = 0; index < 20; ++index) {
        function(pages + index * page);
    }
}

static void run_generated(int announces)
{
    const size_t size = (size_t)(bare_store_end - (const char*)bare_store);
    char* code =
        mmap(NULL, page, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, (const void*)bare_store, size);
    __builtin___clear_cache(code, code + size);

    char name[40];
    snprintf(name, sizeof(name), "/tmp/perf-%d.map", getpid());
    FILE* map = announces ? fopen(name, "w") : NULL;
    if (map != NULL) {
        fprintf(map, "%lx %zx jitted <code>\n", (unsigned long)code, size);
        fclose(map);
        puts(name);
    }
    call_often((void (*)(char*))code);
}

static void read_clock(char* into)
{
    clock_gettime(CLOCK_MONOTONIC_COARSE, (struct timespec*)into);
    sink = 3;
}

// Until it is killed. It says when it has started.
static void* go_on(void* caller)
{
    close(1);
    for (;;) {
        ((void (*)(long))caller)(1);
    }
    return NULL;
}

int main(int argc, char** argv)
{
    const char* mode = argc > 1 ? argv[1] : "leaf";
    const long number = argc > 2 ? atol(argv[2]) : 10;
    pthread_t thread;

    if (strcmp(mode, "leaf") == 0) {
        caller_a(3 * number);
        caller_b(10);
    } else if (strcmp(mode, "spin") == 0) {
        caller_a(-3 * number);
        caller_b(-number);
    } else if (strcmp(mode, "inline") == 0) {
        outer(fresh_pages(20));
    } else if (strcmp(mode, "deep") == 0) {
        recurse(number, 20);
    } else if (strcmp(mode, "deep-later") == 0) {
        caller_b(-number);
        recurse(200, -4 * number);
    } else if (strcmp(mode, "large") == 0) {
        large_frame();
    } else if (strcmp(mode, "threads") == 0) {
        pthread_create(&thread, NULL, in_thread, NULL);
        pthread_join(thread, NULL);
    } else if (strcmp(mode, "assembly") == 0) {
        call_often(bare_store);
    } else if (strcmp(mode, "generated") == 0) {
        run_generated(number != 0);
    } else if (strcmp(mode, "vdso") == 0) {
        call_often(read_clock);
    } else if (strcmp(mode, "forever") == 0) {
        pthread_create(&thread, NULL, go_on, (void*)caller_b);
        go_on((void*)caller_a);
    }
    // Time for a recorder to look into this process's root.
    usleep(getenv("LINGER") != NULL ? 500000 : 0);
    return 0;
}
