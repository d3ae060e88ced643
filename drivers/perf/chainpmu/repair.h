/* SPDX-License-Identifier: GPL-2.0 */
/*
 * After each other module's init and exit, checks the PMUs on which we count. The modules that
 * open the counters to user space reset them as they load, and many stop them as they unload.
 */
#ifndef CHAINPMU_REPAIR_H
#define CHAINPMU_REPAIR_H

int chainpmu_repair_init(void);
void chainpmu_repair_exit(void);

#endif /* CHAINPMU_REPAIR_H */
