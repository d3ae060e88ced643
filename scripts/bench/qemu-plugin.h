/* SPDX-License-Identifier: GPL-2.0 */
/* What we call of QEMU's plugin interface. Debian does not package its header. */
#ifndef QEMU_PLUGIN_H
#define QEMU_PLUGIN_H

#include <linux/types.h>
#include <stddef.h>

struct block;
struct instruction;
void qemu_plugin_register_vcpu_tb_trans_cb(__u64 id, void (*call)(__u64, struct block *));
size_t qemu_plugin_tb_n_insns(const struct block *block);
struct instruction *qemu_plugin_tb_get_insn(const struct block *block, size_t index);
const void *qemu_plugin_insn_data(const struct instruction *instruction);
void *qemu_plugin_insn_haddr(const struct instruction *instruction);
void qemu_plugin_register_vcpu_insn_exec_inline(struct instruction *instruction, int operation,
						void *sum, __u64 amount);
void qemu_plugin_register_vcpu_insn_exec_cb(struct instruction *instruction,
					    void (*call)(unsigned int, void *), int flags,
					    void *data);

#endif /* QEMU_PLUGIN_H */
