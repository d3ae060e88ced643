// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>

#include "hw.h"

/* Families of cores that have the same events beyond those in PMCEID. */
#define A53		0x01U
#define A57		0x02U
#define A73		0x04U
#define THUNDERX	0x08U
#define THUNDERX2	0x10U

#define HARDWARE(name, id, event)	\
	{ CHAINPMU_EVENT_NAME_PREFIX #name, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id, event, 0 }
#define CACHE(name, cache, operation, result, event, families)				\
	{ CHAINPMU_EVENT_NAME_PREFIX #name, PERF_TYPE_HW_CACHE,				\
	  PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 |	\
	  PERF_COUNT_HW_CACHE_RESULT_##result << 16, event, families }
#define READS(name, cache, result, event)	CACHE(name, cache, READ, result, event, 0)

/* The first choices mean what they mean under the in-tree driver of Linux 6.12. */
const struct chainpmu_generic_event chainpmu_generic_events[] = {
	HARDWARE(cycles, CPU_CYCLES, PMUV3_CPU_CYCLES),
	HARDWARE(instructions, INSTRUCTIONS, PMUV3_INST_RETIRED),
	HARDWARE(cache_references, CACHE_REFERENCES, PMUV3_L1D_CACHE),
	HARDWARE(cache_misses, CACHE_MISSES, PMUV3_L1D_CACHE_REFILL),
	HARDWARE(branches, BRANCH_INSTRUCTIONS, PMUV3_BR_RETIRED),
	HARDWARE(branches, BRANCH_INSTRUCTIONS, PMUV3_PC_WRITE_RETIRED),
	HARDWARE(branch_misses, BRANCH_MISSES, PMUV3_BR_MIS_PRED),
	HARDWARE(branch_misses, BRANCH_MISSES, PMUV3_BR_MIS_PRED_RETIRED),
	HARDWARE(bus_cycles, BUS_CYCLES, PMUV3_BUS_CYCLES),
	HARDWARE(stalled_cycles_frontend, STALLED_CYCLES_FRONTEND, PMUV3_STALL_FRONTEND),
	HARDWARE(stalled_cycles_backend, STALLED_CYCLES_BACKEND, PMUV3_STALL_BACKEND),
	READS(l1_dcache_loads, L1D, ACCESS, PMUV3_L1D_CACHE),
	READS(l1_dcache_load_misses, L1D, MISS, PMUV3_L1D_CACHE_REFILL),
	READS(l1_icache_loads, L1I, ACCESS, PMUV3_L1I_CACHE),
	READS(l1_icache_load_misses, L1I, MISS, PMUV3_L1I_CACHE_REFILL),
	READS(llc_loads, LL, ACCESS, PMUV3_LL_CACHE_RD),
	READS(llc_load_misses, LL, MISS, PMUV3_LL_CACHE_MISS_RD),
	READS(dtlb_loads, DTLB, ACCESS, PMUV3_L1D_TLB),
	READS(dtlb_load_misses, DTLB, MISS, PMUV3_L1D_TLB_REFILL),
	READS(itlb_loads, ITLB, ACCESS, PMUV3_L1I_TLB),
	READS(itlb_load_misses, ITLB, MISS, PMUV3_L1I_TLB_REFILL),
	READS(branch_loads, BPU, ACCESS, PMUV3_BR_PRED),
	READS(branch_load_misses, BPU, MISS, PMUV3_BR_MIS_PRED),

	/* Cores' own events come last, as under the in-tree driver. No number is here twice. */
	CACHE(l1_dcache_loads, L1D, READ, ACCESS, 0x40, A57 | A73 | THUNDERX | THUNDERX2),
	CACHE(l1_dcache_load_misses, L1D, READ, MISS, 0x42, A57 | THUNDERX | THUNDERX2),
	CACHE(l1_dcache_stores, L1D, WRITE, ACCESS, 0x41, A57 | A73 | THUNDERX | THUNDERX2),
	CACHE(l1_dcache_store_misses, L1D, WRITE, MISS, 0x43, A57 | THUNDERX2),
	CACHE(l1_dcache_store_misses, L1D, WRITE, MISS, 0xe9, THUNDERX),
	CACHE(l1_dcache_prefetches, L1D, PREFETCH, ACCESS, 0xea, THUNDERX),
	CACHE(l1_dcache_prefetch_misses, L1D, PREFETCH, MISS, 0xc2, A53),
	CACHE(l1_dcache_prefetch_misses, L1D, PREFETCH, MISS, 0xeb, THUNDERX),
	CACHE(l1_icache_prefetches, L1I, PREFETCH, ACCESS, 0xec, THUNDERX),
	CACHE(l1_icache_prefetch_misses, L1I, PREFETCH, MISS, 0xed, THUNDERX),
	CACHE(dtlb_loads, DTLB, READ, ACCESS, 0x4e, THUNDERX | THUNDERX2),
	CACHE(dtlb_load_misses, DTLB, READ, MISS, 0x4c, A57 | THUNDERX | THUNDERX2),
	CACHE(dtlb_stores, DTLB, WRITE, ACCESS, 0x4f, THUNDERX | THUNDERX2),
	CACHE(dtlb_store_misses, DTLB, WRITE, MISS, 0x4d, A57 | THUNDERX | THUNDERX2),
	CACHE(node_loads, NODE, READ, ACCESS, 0x60, A53 | A57 | THUNDERX2),
	CACHE(node_stores, NODE, WRITE, ACCESS, 0x61, A53 | A57 | THUNDERX2),
};

static u32 family_of(u32 core_type)
{
	switch (core_type) {
	case CHAINPMU_MAKE_CORE_TYPE(0x41, 0xd03):	/* Cortex-A53 */
	case CHAINPMU_MAKE_CORE_TYPE(0x41, 0xd04):	/* Cortex-A35 */
		return A53;
	case CHAINPMU_MAKE_CORE_TYPE(0x41, 0xd07):	/* Cortex-A57 */
	case CHAINPMU_MAKE_CORE_TYPE(0x41, 0xd08):	/* Cortex-A72 */
		return A57;
	case CHAINPMU_MAKE_CORE_TYPE(0x41, 0xd09):
		return A73;
	case CHAINPMU_MAKE_CORE_TYPE(0x43, 0x0a1):
	case CHAINPMU_MAKE_CORE_TYPE(0x43, 0x0a2):	/* CN81xx */
	case CHAINPMU_MAKE_CORE_TYPE(0x43, 0x0a3):	/* CN83xx */
		return THUNDERX;
	case CHAINPMU_MAKE_CORE_TYPE(0x43, 0x0af):
	case CHAINPMU_MAKE_CORE_TYPE(0x42, 0x516):	/* as Broadcom's Vulcan */
		return THUNDERX2;
	default:
		return 0;
	}
}

bool chainpmu_core_has_own_event(u32 core_type, u32 event)
{
	unsigned int i;

	for (i = 0; i < CHAINPMU_NR_GENERIC_EVENTS; i++) {
		if (chainpmu_generic_events[i].event == event)
			return chainpmu_generic_events[i].families & family_of(core_type);
	}
	return false;
}
