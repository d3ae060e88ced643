/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers from the PMUv3 chapters of the Arm Architecture Reference Manual. */
#ifndef CHAINPMU_CORE_PMUV3_H
#define CHAINPMU_CORE_PMUV3_H

/* Sets of counters are laid out as in PMCNTENSET_EL0. */
#define PMUV3_MAX_COUNTERS		32
#define PMUV3_CYCLE_INDEX		31
#define PMUV3_CYCLE_COUNTER		0x80000000U
#define PMUV3_EVENT_COUNTERS		(PMUV3_CYCLE_COUNTER - 1)
#define PMUV3_EVEN_COUNTERS		0x55555555U
/* With bit 32, the instruction counter, which we never use. */
#define PMUV3_ALL_COUNTERS		0x1ffffffffULL

/* ID_AA64DFR0_EL1.PMUVer */
#define PMUV3_VERSION(dfr0)		(((dfr0) >> 8) & 0xf)
#define PMUV3_VERSION_NONE		0x0
#define PMUV3_VERSION_V3P1		0x4	/* event numbers grow from 10 bits to 16 */
#define PMUV3_VERSION_V3P4		0x5	/* has PMMIR_EL1 */
#define PMUV3_VERSION_V3P5		0x6	/* event counters grow from 32 bits to 64 */
#define PMUV3_VERSION_V3P9		0x9
#define PMUV3_VERSION_IMPDEF		0xf

#define PMUV3_PMCR_E			0x00000001U	/* enables all counters */
#define PMUV3_PMCR_D			0x00000008U	/* cycle counter counts 1 in 64 */
#define PMUV3_PMCR_LC			0x00000040U	/* cycle counter overflows at 64 bits */
#define PMUV3_PMCR_LP			0x00000080U	/* event counters do too */
#define PMUV3_PMCR_N(pmcr)		(((pmcr) >> 11) & 0x1f)

#define PMUV3_PMMIR_SLOTS(pmmir)	((pmmir) & 0xff)
#define PMUV3_PMMIR_BUS_SLOTS(pmmir)	(((pmmir) >> 8) & 0xff)
#define PMUV3_PMMIR_BUS_WIDTH(pmmir)	(((pmmir) >> 16) & 0xf)
#define PMUV3_PMMIR_THWIDTH(pmmir)	(((pmmir) >> 20) & 0xf)

/* PMUSERENR_EL0.CR and ER: EL0 may read the cycle counter and the event counters. */
#define PMUV3_USER_READS		0x0000000cU
/* PMUSERENR_EL0.EN: EL0 may also write every register. No perf driver sets it. */
#define PMUV3_USER_WRITES		0x00000001U

/* PMEVTYPER<n>_EL0 and PMCCFILTR_EL0 */
#define PMUV3_TYPE_EVENT		0xffffU
#define PMUV3_TYPE_EVENT_V3P0		0x03ffU
#define PMUV3_TYPE_NSH			0x08000000U	/* count at EL2 */
#define PMUV3_TYPE_U			0x40000000U	/* do not count at EL0 */
#define PMUV3_TYPE_P			0x80000000U	/* do not count at EL1 */
#define PMUV3_TYPE_TH(threshold)	((u64)(threshold) << 32)
#define PMUV3_TYPE_TC(compare, count)	((u64)((compare) << 1 | (count)) << 61)

/* PMCEID describes 64 events from 0, and 64 more from here. */
#define PMUV3_EXTENDED_EVENTS		0x4000U

#define PMUV3_L1I_CACHE_REFILL		0x01
#define PMUV3_L1I_TLB_REFILL		0x02
#define PMUV3_L1D_CACHE_REFILL		0x03
#define PMUV3_L1D_CACHE			0x04
#define PMUV3_L1D_TLB_REFILL		0x05
#define PMUV3_INST_RETIRED		0x08
#define PMUV3_PC_WRITE_RETIRED		0x0c
#define PMUV3_BR_MIS_PRED		0x10
#define PMUV3_CPU_CYCLES		0x11
#define PMUV3_BR_PRED			0x12
#define PMUV3_L1I_CACHE			0x14
#define PMUV3_BUS_CYCLES		0x1d
#define PMUV3_CHAIN			0x1e
#define PMUV3_BR_RETIRED		0x21
#define PMUV3_BR_MIS_PRED_RETIRED	0x22
#define PMUV3_STALL_FRONTEND		0x23
#define PMUV3_STALL_BACKEND		0x24
#define PMUV3_L1D_TLB			0x25
#define PMUV3_L1I_TLB			0x26
#define PMUV3_LL_CACHE_RD		0x36
#define PMUV3_LL_CACHE_MISS_RD		0x37

#endif /* CHAINPMU_CORE_PMUV3_H */
