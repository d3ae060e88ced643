// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>

#include "generic.h"
#include "pmuv3.h"

#define HARDWARE(name, id, event)	\
	{ CHAINPMU_EVENT_NAME_PREFIX #name, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id, event }
#define READS(name, cache, result, event)					\
	{ CHAINPMU_EVENT_NAME_PREFIX #name, PERF_TYPE_HW_CACHE,			\
	  PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_READ << 8 |	\
	  PERF_COUNT_HW_CACHE_RESULT_##result << 16, event }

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
};
