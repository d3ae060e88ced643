// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "events.h"
#include "files.h"

struct perf_event_attr raw_user_event(unsigned int event)
{
	return (struct perf_event_attr) {
		.type = PERF_TYPE_RAW,
		.size = sizeof(struct perf_event_attr),
		.config = event,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
}

struct perf_event_attr user_event(unsigned int event, bool is_long)
{
	struct perf_event_attr attr = raw_user_event(0);

	attr.type = read_number(CHAINPMU_SYSFS_DIR "/type");
	CHAINPMU_SET(&attr, CHAINPMU_EVENT, event);
	CHAINPMU_SET(&attr, CHAINPMU_LONG, is_long);
	return attr;
}

struct perf_event_attr software_event(unsigned int event)
{
	struct perf_event_attr attr = unfiltered(raw_user_event(event));

	attr.type = PERF_TYPE_SOFTWARE;
	return attr;
}

struct perf_event_attr unfiltered(struct perf_event_attr attr)
{
	attr.exclude_user = 0;
	attr.exclude_kernel = 0;
	attr.exclude_hv = 0;
	return attr;
}

int try_open(struct perf_event_attr attr, pid_t pid, int cpu, int group, unsigned long flags)
{
	int fd;

	if (group != NO_GROUP)
		attr.disabled = 0;
	fd = syscall(SYS_perf_event_open, &attr, pid, cpu, group, flags);
	return fd < 0 ? -errno : fd;
}

int open_event(struct perf_event_attr attr, pid_t pid, int cpu, int group)
{
	int fd = try_open(attr, pid, cpu, group, 0);

	if (fd < 0)
		err(EXIT_FAILURE, "opening event %u:%#llx", attr.type, attr.config);
	return fd;
}

struct perf_event_mmap_page *map_event(int fd, unsigned int data_pages)
{
	void *page = mmap(NULL, (1 + data_pages) * getpagesize(), PROT_READ, MAP_SHARED, fd, 0);

	if (page == MAP_FAILED)
		err(EXIT_FAILURE, "mapping an event");
	return page;
}

void control(int fd, unsigned long request)
{
	if (ioctl(fd, request, 0))
		err(EXIT_FAILURE, "ioctl %#lx", request);
}

struct reading read_event(int fd)
{
	struct reading reading;

	if (read(fd, &reading, sizeof(reading)) != sizeof(reading))
		err(EXIT_FAILURE, "reading an event");
	return reading;
}

__u64 read_count(int fd)
{
	return read_event(fd).count;
}
