/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that core/ knows of the machine. The unit tests put a header of the same
 * name first on the include path, with a model of the PMU behind it.
 */
#ifndef CHAINPMU_PORT_H
#define CHAINPMU_PORT_H

#include <linux/arm-smccc.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/sched/clock.h>
#include <linux/types.h>
#include <uapi/linux/perf_event.h>

#include <asm/barrier.h>
#include <asm/sysreg.h>

#include "kernel/private.h"

#define port_highest_bit(set)		(fls(set) - 1)
#define port_isb()			isb()
#define port_is_guest()			(arm_smccc_1_1_get_conduit() == SMCCC_CONDUIT_HVC)

#define port_read_id_aa64dfr0()		read_sysreg(id_aa64dfr0_el1)
#define port_read_midr()		read_sysreg(midr_el1)
#define port_read_pmceid0()		read_sysreg(pmceid0_el0)
#define port_read_pmceid1()		read_sysreg(pmceid1_el0)
#define port_read_pmcr()		read_sysreg(pmcr_el0)
#define port_read_pmcntenset()		read_sysreg(pmcntenset_el0)
#define port_read_pmintenset()		read_sysreg(pmintenset_el1)
#define port_read_pmmir()		read_sysreg(s3_0_c9_c14_6)
#define port_read_pmovsclr()		read_sysreg(pmovsclr_el0)
#define port_read_pmuserenr()		read_sysreg(pmuserenr_el0)

#define port_write_pmcr(value)		write_sysreg(value, pmcr_el0)
#define port_write_pmcntenset(value)	write_sysreg(value, pmcntenset_el0)
#define port_write_pmcntenclr(value)	write_sysreg(value, pmcntenclr_el0)
#define port_write_pmintenset(value)	write_sysreg(value, pmintenset_el1)
#define port_write_pmintenclr(value)	write_sysreg(value, pmintenclr_el1)
#define port_write_pmovsset(value)	write_sysreg(value, pmovsset_el0)
#define port_write_pmovsclr(value)	write_sysreg(value, pmovsclr_el0)
#define port_write_pmuserenr(value)	write_sysreg(value, pmuserenr_el0)

/*
 * For a wait with preemption off. udelay() hints that this CPU has nothing to do. A host may
 * then run another CPU for a while, and many such waits would add up to a soft lockup.
 */
static inline void port_spin_us(unsigned int microseconds)
{
	u64 end = sched_clock() + microseconds * NSEC_PER_USEC;

	while (sched_clock() < end)
		;
}

/* The in-tree driver's mask of used counters, as a set in the order of PMCNTENSET_EL0. */
#define port_read_used(mask)		ror32(READ_ONCE(*(mask)), COMPAT_INTREE_ROTATION)

static inline void port_reserve(unsigned long *mask, u32 counters)
{
	private_set_used_mask(mask, *mask | rol32(counters, COMPAT_INTREE_ROTATION));
}

static inline void port_release(unsigned long *mask, u32 counters)
{
	unsigned long bits = rol32(counters, COMPAT_INTREE_ROTATION);

	private_set_used_mask(mask, *mask & ~bits);
}

/*
 * The counter's number is part of the instruction. PMSELR would avoid the
 * switch, but KVM and other readers overwrite it. 31 is the cycle counter.
 */
#define PORT_SWITCH(index, op, cycle_access)						\
	do {										\
		switch (index) {							\
		op##_CASE(0); op##_CASE(1); op##_CASE(2); op##_CASE(3);			\
		op##_CASE(4); op##_CASE(5); op##_CASE(6); op##_CASE(7);			\
		op##_CASE(8); op##_CASE(9); op##_CASE(10); op##_CASE(11);		\
		op##_CASE(12); op##_CASE(13); op##_CASE(14); op##_CASE(15);		\
		op##_CASE(16); op##_CASE(17); op##_CASE(18); op##_CASE(19);		\
		op##_CASE(20); op##_CASE(21); op##_CASE(22); op##_CASE(23);		\
		op##_CASE(24); op##_CASE(25); op##_CASE(26); op##_CASE(27);		\
		op##_CASE(28); op##_CASE(29); op##_CASE(30);				\
		default:								\
			cycle_access;							\
		}									\
	} while (0)

#define SWAP_SYSREG(old, new, name) \
	({ asm volatile("mrs %0, " #name "; msr " #name ", %1" : "=&r" (old) : "r" (new)); })

#define READ_COUNTER_CASE(n)	case n: value = read_sysreg(pmevcntr##n##_el0); break
#define WRITE_COUNTER_CASE(n)	case n: write_sysreg(value, pmevcntr##n##_el0); break
#define SWAP_COUNTER_CASE(n)	case n: SWAP_SYSREG(old, value, pmevcntr##n##_el0); break
#define READ_TYPE_CASE(n)	case n: value = read_sysreg(pmevtyper##n##_el0); break
#define WRITE_TYPE_CASE(n)	case n: write_sysreg(value, pmevtyper##n##_el0); break

static __always_inline u64 port_read_counter(unsigned int index)
{
	u64 value;

	PORT_SWITCH(index, READ_COUNTER, value = read_sysreg(pmccntr_el0));
	return value;
}

static inline void port_write_counter(unsigned int index, u64 value)
{
	PORT_SWITCH(index, WRITE_COUNTER, write_sysreg(value, pmccntr_el0));
}

/* For a running counter: the write follows the read at once, so that few events fall between. */
static inline u64 port_swap_counter(unsigned int index, u64 value)
{
	u64 old;

	PORT_SWITCH(index, SWAP_COUNTER, SWAP_SYSREG(old, value, pmccntr_el0));
	return old;
}

static __always_inline u64 port_read_type(unsigned int index)
{
	u64 value;

	PORT_SWITCH(index, READ_TYPE, value = read_sysreg(pmccfiltr_el0));
	return value;
}

static inline void port_write_type(unsigned int index, u64 value)
{
	PORT_SWITCH(index, WRITE_TYPE, write_sysreg(value, pmccfiltr_el0));
}

#endif /* CHAINPMU_PORT_H */
