/* SPDX-License-Identifier: GPL-2.0 */
/* Small files, as in sysfs. */
#ifndef SELFTESTS_FILES_H
#define SELFTESTS_FILES_H

#include <stdbool.h>
#include <stdio.h>

/* Exits if it cannot. */
FILE *open_file(const char *path, const char *mode);

/* Returns the first line without its newline, valid until the next call. */
const char *read_text(const char *path);
unsigned long long read_number(const char *path);
void write_text(const char *path, const char *text);
bool exists(const char *path);

/* Returns a descriptor for the lines that are logged from now on. */
int follow_kernel_log(void);
bool refusal_was_logged(int log, const char *cause);

#endif
