// SPDX-License-Identifier: GPL-2.0

#include <asm/perf_regs.h>
#include <err.h>
#include <stdlib.h>
#include <unistd.h>

#include "ring.h"

/* Enough for any one test, so that records never wrap. */
#define RING_BYTES	(512 * 1024)

struct perf_event_attr with_period(struct perf_event_attr attr, __u64 period)
{
	attr.sample_period = period;
	return attr;
}

struct perf_event_attr with_frequency(struct perf_event_attr attr, __u64 hertz)
{
	attr.freq = 1;
	attr.sample_freq = hertz;
	return attr;
}

struct ring open_ring(struct perf_event_attr attr, pid_t pid, int cpu)
{
	struct ring ring = { .attr = attr };

	ring.attr.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD;
	if (attr.sample_type & PERF_SAMPLE_READ)
		ring.attr.read_format = PERF_FORMAT_GROUP;
	if (attr.sample_type & PERF_SAMPLE_REGS_INTR)
		ring.attr.sample_regs_intr = 1ULL << PERF_REG_ARM64_SP | 1ULL << PERF_REG_ARM64_PC;

	ring.fd = open_event(ring.attr, pid, cpu, NO_GROUP);
	ring.page = map_event(ring.fd, RING_BYTES / getpagesize());
	return ring;
}

static bool is_kernel_address(__u64 word)
{
	return (__s64)word < 0 && word < (__u64)PERF_CONTEXT_MAX;
}

static const __u64 *add_addresses(struct summary *summary, const __u64 *word, __u64 count)
{
	for (; count; count--)
		summary->kernel_addresses += is_kernel_address(*word++);
	return word;
}

static void add_sample(struct summary *summary, const struct perf_event_attr *attr,
		       const struct perf_event_header *header)
{
	const __u64 *word = add_addresses(summary, (const __u64 *)(header + 1), 1);
	unsigned int level = header->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	pid_t pid = (__u32)*word++;
	__u64 weight = *word++;

	if (!summary->samples++ || weight < summary->lightest)
		summary->lightest = weight;
	if (weight > summary->heaviest)
		summary->heaviest = weight;
	summary->weight += weight;
	summary->whole_periods += weight % attr->sample_period == 0;
	summary->foreign_weight += pid == getpid() ? 0 : weight;
	summary->user += level == PERF_RECORD_MISC_USER;
	summary->kernel += level == PERF_RECORD_MISC_KERNEL;

	if (attr->sample_type & PERF_SAMPLE_READ) {
		summary->values[0] = word[1];
		summary->values[1] = word[2];
		word += 1 + word[0];
	}
	if (attr->sample_type & PERF_SAMPLE_CALLCHAIN) {
		for (__u64 frame = 1; frame <= word[0]; frame++)
			summary->user_frames += (__s64)word[frame] > 0;
		word = add_addresses(summary, word + 1, word[0]);
	}
	if (attr->sample_type & PERF_SAMPLE_REGS_INTR)
		add_addresses(summary, word + 1, 2);
}

struct summary summarize(const struct ring *ring)
{
	const char *data = (const char *)ring->page + ring->page->data_offset;
	__u64 head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
	const struct perf_event_header *header;
	struct summary summary = { 0 };

	if (head > RING_BYTES)
		errx(EXIT_FAILURE, "the ring has overflowed");

	for (__u64 offset = 0; offset < head; offset += header->size) {
		header = (const struct perf_event_header *)(data + offset);
		if (header->type == PERF_RECORD_SAMPLE)
			add_sample(&summary, &ring->attr, header);
	}
	return summary;
}
