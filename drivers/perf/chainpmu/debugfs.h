/* SPDX-License-Identifier: GPL-2.0 */
/* <debugfs>/chainpmu/cpus and counters, for people and tests. Not an ABI. */
#ifndef CHAINPMU_DEBUGFS_H
#define CHAINPMU_DEBUGFS_H

void chainpmu_debugfs_init(void);
void chainpmu_debugfs_exit(void);

#endif /* CHAINPMU_DEBUGFS_H */
