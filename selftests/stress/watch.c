// SPDX-License-Identifier: GPL-2.0

#include <sched.h>
#include <sys/mman.h>

#include "stress.h"
#include "watch.h"

#define KERNEL_ADDRESSES	0xffff000000000000ULL

struct perf_event_attr any_counter(void)
{
	struct perf_event_attr attr = user_event(CPU_CYCLES, one_in(2));

	attr.disabled = 0;
	return one_in(2) ? attr : unfiltered(attr);
}

bool in_tree_samples;

__u64 bearable(__u64 period)
{
	return in_tree_samples && period < 250000 ? period + 250000 : period;
}

struct perf_event_attr sampling(struct perf_event_attr attr)
{
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | ONE_OF(0, PERF_SAMPLE_PERIOD) |
			   ONE_OF(0, PERF_SAMPLE_CALLCHAIN);
	attr.freq = one_in(3);
	if (attr.freq && in_tree_samples)
		attr.sample_freq = (read_number(MAX_SAMPLE_RATE) + 99) / 100;
	else if (attr.freq)
		attr.sample_freq = read_number(MAX_SAMPLE_RATE) / ONE_OF(1, 10, 100);
	else
		attr.sample_period = bearable(ONE_OF(1, 2, 1000, 100000, 1000000, WRAP + 1));
	return attr;
}

__u64 advance(struct watch *watch)
{
	struct reading now, last = watch->last;
	ssize_t length = read(watch->fd, &now, sizeof(now));

	if (!length)
		return 0;
	if (length != sizeof(now))
		fail_with_errno("reading an event");
	expect_no_step_back("a count went back", last.count, now.count);
	if ((__s64)(now.count - last.count - (now.enabled - last.enabled)) > (__s64)(WRAP * 3 / 4))
		count_jumped("a count leapt", last.count, now.count);

	watch->last = now;
	/* The module drops the counts around a jump back, and shows that in the times. */
	if (counters_may_jump() && now.count == last.count && now.running > last.running &&
	    now.enabled - now.running > last.enabled - last.running)
		return advance(watch);
	return now.count - last.count;
}

struct perf_event_mmap_page *try_map_ring(int fd, unsigned int data_pages, bool writable)
{
	void *ring = mmap(NULL, (1 + data_pages) * getpagesize(),
			  PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, fd, 0);

	return ring == MAP_FAILED ? NULL : ring;
}

struct perf_event_mmap_page *map_ring(int fd, unsigned int data_pages)
{
	struct perf_event_mmap_page *ring = try_map_ring(fd, data_pages, true);

	if (!ring)
		fail_with_errno("mapping a ring buffer");
	return ring;
}

void unmap_ring(struct perf_event_mmap_page *ring)
{
	munmap(ring, ring->data_offset + ring->data_size);
}

static const void *ring_at(const struct perf_event_mmap_page *ring, __u64 position)
{
	return (const char *)ring + ring->data_offset + position % ring->data_size;
}

/* As sampling() has it: an address, some numbers, and perhaps a call chain after a marker. */
static void check_user_sample(const struct perf_event_mmap_page *ring, __u64 start, __u64 end)
{
	bool in_chain = false;

	for (__u64 at = start; at < end; at += sizeof(__u64)) {
		__u64 word = *(const __u64 *)ring_at(ring, at);

		if (word < KERNEL_ADDRESSES)
			continue;
		if (word >= PERF_CONTEXT_MAX)
			in_chain = true;
		else if (at == start || in_chain)
			fail("a sample of user mode shows the address %#llx", word);
		else
			count_jumped("a count or a period in a sample went back", 0, word);
	}
}

unsigned int drain(struct perf_event_mmap_page *ring, bool user_only)
{
	__u64 head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE), tail = ring->data_tail;
	unsigned int samples = 0;

	while (tail != head) {
		const struct perf_event_header *header = ring_at(ring, tail);

		if (!header->type || header->size < sizeof(*header) || header->size % 8 ||
		    header->size > head - tail)
			fail("a record of type %u has the size %u", header->type, header->size);
		if (header->type == PERF_RECORD_SAMPLE) {
			samples++;
			if (user_only)
				check_user_sample(ring, tail + sizeof(*header),
						  tail + header->size);
		}
		tail += header->size;
	}
	__atomic_store_n(&ring->data_tail, tail, __ATOMIC_RELEASE);
	return samples;
}

/* Leaves the task free to move on, and does nothing if the CPU is offline. */
static void visit_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	sched_setaffinity(0, sizeof(set), &set);
	memset(&set, 0xff, sizeof(set));
	sched_setaffinity(0, sizeof(set), &set);
}

void fidget(void)
{
	switch (below(6)) {
	case 0:
		visit_cpu(below(nr_cpus));
		break;
	case 1:
		sched_yield();
		break;
	case 2:
	case 3:
		usleep(below(10000));
		break;
	default:
		spin(1 + below(20000));
	}
}
