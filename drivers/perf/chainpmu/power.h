/* SPDX-License-Identifier: GPL-2.0 */
/* Follows CPUs through hotplug and power-down. */
#ifndef CHAINPMU_POWER_H
#define CHAINPMU_POWER_H

/* On success, every online CPU that has a PMUv3 is ready. */
int chainpmu_power_init(void);
void chainpmu_power_exit(void);

#endif /* CHAINPMU_POWER_H */
