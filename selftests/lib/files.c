// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <fcntl.h>
#include <linux/chainpmu.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "files.h"

FILE *open_file(const char *path, const char *mode)
{
	FILE *file = fopen(path, mode);

	if (!file)
		err(EXIT_FAILURE, "%s", path);
	return file;
}

const char *read_text(const char *path)
{
	FILE *file = open_file(path, "r");
	static char line[4096];

	if (!fgets(line, sizeof(line), file))
		err(EXIT_FAILURE, "reading %s", path);
	fclose(file);
	line[strcspn(line, "\n")] = '\0';
	return line;
}

unsigned long long read_number(const char *path)
{
	return strtoull(read_text(path), NULL, 0);
}

void write_text(const char *path, const char *text)
{
	FILE *file = open_file(path, "w");

	if (fputs(text, file) < 0 || fclose(file))
		err(EXIT_FAILURE, "writing '%s' to %s", text, path);
}

bool exists(const char *path)
{
	return !access(path, F_OK);
}

int follow_kernel_log(void)
{
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);

	lseek(log, 0, SEEK_END);
	return log;
}

bool refusal_was_logged(int log, const char *cause)
{
	char record[1024];
	ssize_t length;

	while ((length = read(log, record, sizeof(record) - 1)) > 0) {
		record[length] = '\0';
		if (strstr(record, CHAINPMU_NAME ": refused") && strstr(record, cause))
			return true;
	}
	return false;
}
