/* SPDX-License-Identifier: GPL-2.0 */
/* Claims the device tree's PMU nodes that no driver has, and notes whose interrupts they name. */
#ifndef CHAINPMU_NODE_H
#define CHAINPMU_NODE_H

int chainpmu_nodes_init(void);
void chainpmu_nodes_exit(void);

/* The overflow interrupt of a CPU, or 0. */
int chainpmu_node_irq(unsigned int id);

#endif /* CHAINPMU_NODE_H */
