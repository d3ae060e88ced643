// SPDX-License-Identifier: GPL-2.0
/*
 * A plugin for QEMU 7.2 that tallies what is dear on silicon: accesses to the PMU's and the
 * timers' system registers, and ISBs, at every exception level. A program on the board gets
 * the tallies by executing the marker: see userspace/bench/tally.cpp.
 */

#include <string.h>

#include "qemu-plugin.h"

const int qemu_plugin_version = 1;

#define ADD		0
#define MARKER		0xd5032fffU	/* HINT #127 */

static struct {
	__u64 registers, barriers;
} tally;

static int is_dear_register_access(__u32 word)
{
	__u32 crn = word >> 12 & 0xf, crm = word >> 8 & 0xf;

	/* MRS or MSR with op0 = 3 */
	return (word & 0xffd80000) == 0xd5180000 && (crn == 14 || (crn == 9 && crm >= 12));
}

/* After the marker come a return, and then room for the tally. */
static void write_tally(unsigned int cpu, void *marker)
{
	memcpy((char *)marker + 8, &tally, sizeof(tally));
}

static void translate(__u64 id, struct block *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct instruction *next = qemu_plugin_tb_get_insn(block, i);
		__u32 word;

		memcpy(&word, qemu_plugin_insn_data(next), sizeof(word));
		if (is_dear_register_access(word))
			qemu_plugin_register_vcpu_insn_exec_inline(next, ADD, &tally.registers, 1);
		else if ((word & 0xfffff0ff) == 0xd50330df)
			qemu_plugin_register_vcpu_insn_exec_inline(next, ADD, &tally.barriers, 1);
		else if (word == MARKER)
			qemu_plugin_register_vcpu_insn_exec_cb(next, write_tally, 0,
							       qemu_plugin_insn_haddr(next));
	}
}

int qemu_plugin_install(__u64 id, const void *info, int argc, char **argv)
{
	qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
	return 0;
}
