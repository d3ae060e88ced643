/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel under test: its modules, its CPUs and its log. */
#ifndef STRESS_KERNEL_H
#define STRESS_KERNEL_H

#include <stdbool.h>

bool is_emulated_board(void);
bool kernel_is_at_least(const char *version);
bool file_mentions(const char *path, const char *text);

/* Goes by the version, so as not to take the module's word for it. */
bool can_unload_after_counting_a_task(void);

/* These return 0 or -errno. */
int insert_module_file(int fd, const char *parameters);
int insert_module(const char *name, const char *parameters);
int remove_module(const char *name);

void ensure_loaded(void);

/* Waits until the module can be unloaded. It must then leave nothing behind. */
void unload(void);
void expect_no_trace_of_module(void);

bool is_online(int cpu);
void set_online(int cpu, bool online);
void bring_all_cpus_online(void);

/* The rest concerns the lines that were logged since the last verdict. */
bool log_has(const char *text);

/* Gives a verdict: prints and forgets the lines, and is false if there were warnings. */
bool log_is_clean(void);

/*
 * The same for a step that the kernel is right to complain of. Only a BUG or a
 * WARNING counts, unless it comes from the source file @excused, which may be NULL.
 */
void expect_only_complaints(const char *excused);

void show_blocked_tasks(void);

#endif
