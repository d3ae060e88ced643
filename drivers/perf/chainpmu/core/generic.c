// SPDX-License-Identifier: GPL-2.0

#include "generic.h"
#include "pmuv3.h"

#define HARDWARE(name, event)	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name, event }
#define READS(cache, result, event)						\
	{ PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache |			\
			      PERF_COUNT_HW_CACHE_OP_READ << 8 |		\
			      PERF_COUNT_HW_CACHE_RESULT_##result << 16, event }

/* The first choices mean what they mean under the in-tree driver of Linux 6.12. */
static const struct {
	u32 type;
	u32 config;
	u32 event;
} generic_events[] = {
	HARDWARE(CPU_CYCLES, PMUV3_CPU_CYCLES),
	HARDWARE(INSTRUCTIONS, PMUV3_INST_RETIRED),
	HARDWARE(CACHE_REFERENCES, PMUV3_L1D_CACHE),
	HARDWARE(CACHE_MISSES, PMUV3_L1D_CACHE_REFILL),
	HARDWARE(BRANCH_INSTRUCTIONS, PMUV3_BR_RETIRED),
	HARDWARE(BRANCH_INSTRUCTIONS, PMUV3_PC_WRITE_RETIRED),
	HARDWARE(BRANCH_MISSES, PMUV3_BR_MIS_PRED),
	HARDWARE(BRANCH_MISSES, PMUV3_BR_MIS_PRED_RETIRED),
	HARDWARE(BUS_CYCLES, PMUV3_BUS_CYCLES),
	HARDWARE(STALLED_CYCLES_FRONTEND, PMUV3_STALL_FRONTEND),
	HARDWARE(STALLED_CYCLES_BACKEND, PMUV3_STALL_BACKEND),
	READS(L1D, ACCESS, PMUV3_L1D_CACHE),
	READS(L1D, MISS, PMUV3_L1D_CACHE_REFILL),
	READS(L1I, ACCESS, PMUV3_L1I_CACHE),
	READS(L1I, MISS, PMUV3_L1I_CACHE_REFILL),
	READS(LL, ACCESS, PMUV3_LL_CACHE_RD),
	READS(LL, MISS, PMUV3_LL_CACHE_MISS_RD),
	READS(DTLB, ACCESS, PMUV3_L1D_TLB),
	READS(DTLB, MISS, PMUV3_L1D_TLB_REFILL),
	READS(ITLB, ACCESS, PMUV3_L1I_TLB),
	READS(ITLB, MISS, PMUV3_L1I_TLB_REFILL),
	READS(BPU, ACCESS, PMUV3_BR_PRED),
	READS(BPU, MISS, PMUV3_BR_MIS_PRED),
};

u32 chainpmu_generic_event(u32 type, u64 config, unsigned int choice)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(generic_events); i++) {
		if (generic_events[i].type == type && generic_events[i].config == config &&
		    choice-- == 0)
			return generic_events[i].event;
	}
	return 0;
}
