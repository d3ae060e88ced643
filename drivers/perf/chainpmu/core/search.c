// SPDX-License-Identifier: GPL-2.0

#include "overflow.h"
#include "search.h"

/* A busy device's line follows so many steps by chance once in 65,536 searches. */
#define STEPS		16

/* A line rises and falls some time after its cause. */
#define SETTLING_US	20

/* The first 16 IDs are for interrupts between CPUs. */
#define PPIS		0xffff0000U

/* Keeps the lines that are at this level. Returns whether any are left. */
static bool narrow(u32 *lines, bool is_high, chainpmu_pending_reader *read, void *gic,
		   unsigned int words)
{
	unsigned int word;
	u32 left = 0;

	port_spin_us(SETTLING_US);
	for (word = 0; word < words; word++) {
		/* In a guest, each read is a trap. */
		if (lines[word])
			lines[word] &= is_high ? read(gic, word) : ~read(gic, word);
		left |= lines[word];
	}
	return left;
}

static unsigned int only_line(const u32 *lines, unsigned int words)
{
	unsigned int word, found = 0;

	for (word = 0; word < words; word++) {
		if (!lines[word])
			continue;
		if (found || lines[word] & (lines[word] - 1))
			return 0;
		found = 32 * word + port_highest_bit(lines[word]);
	}
	return found;
}

unsigned int chainpmu_search(u32 counter, chainpmu_pending_reader *read, void *gic,
			     unsigned int words)
{
	u32 lines[CHAINPMU_MOST_GIC_WORDS];
	u64 unmasked = port_read_pmintenset();
	unsigned int word, step;

	for (word = 0; word < words; word++)
		lines[word] = word ? ~0U : PPIS;

	/*
	 * Masking the flag moves the line as clearing it would, and loses no true overflow. It
	 * also hides the other counters' flags, which stay set where no interrupt arrives.
	 */
	for (step = 0; step < STEPS; step++) {
		bool is_high = step % 2 == 0;

		port_write_pmintenclr(unmasked);
		port_isb();
		if (is_high)
			chainpmu_overflow_force(counter);
		if (!narrow(lines, is_high, read, gic, words))
			break;
	}

	port_write_pmintenset(unmasked);
	port_isb();
	return only_line(lines, words);
}
