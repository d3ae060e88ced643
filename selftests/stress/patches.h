/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Without -icount, QEMU can lose a patch to code that another CPU is translating,
 * even one that was idle. So the kernel's hooks are patched in on a lone CPU.
 */
#ifndef STRESS_PATCHES_H
#define STRESS_PATCHES_H

/* Calls @cause with every other CPU offline. */
void patch_safely(void (*cause)(void));

/* A cause that keeps in the hooks that many scenarios need, as long as the caller lives. */
void hold_common_hooks(void);

#endif
