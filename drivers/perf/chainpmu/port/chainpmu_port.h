/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that core/ knows of the machine. The unit tests put a header of the same
 * name first on the include path, with a model of the PMU behind it.
 */
#ifndef CHAINPMU_PORT_H
#define CHAINPMU_PORT_H

#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/types.h>
#include <uapi/linux/perf_event.h>

#include <asm/barrier.h>
#include <asm/sysreg.h>

#define port_highest_bit(set)		(fls(set) - 1)
#define port_isb()			isb()

#define port_read_id_aa64dfr0()		read_sysreg(id_aa64dfr0_el1)
#define port_read_midr()		read_sysreg(midr_el1)
#define port_read_pmceid0()		read_sysreg(pmceid0_el0)
#define port_read_pmceid1()		read_sysreg(pmceid1_el0)
#define port_read_pmcr()		read_sysreg(pmcr_el0)

#define port_write_pmcr(value)		write_sysreg(value, pmcr_el0)
#define port_write_pmcntenset(value)	write_sysreg(value, pmcntenset_el0)
#define port_write_pmcntenclr(value)	write_sysreg(value, pmcntenclr_el0)
#define port_write_pmintenclr(value)	write_sysreg(value, pmintenclr_el1)
#define port_write_pmovsclr(value)	write_sysreg(value, pmovsclr_el0)

/*
 * The counter's number is part of the instruction. PMSELR would avoid the
 * switch, but KVM and other readers overwrite it. 31 is the cycle counter.
 */
#define PORT_CASE(n, op, name)		case n: op(name##n##_el0); break

#define PORT_TEN_CASES(tens, op, name)					\
	PORT_CASE(tens##0, op, name); PORT_CASE(tens##1, op, name);	\
	PORT_CASE(tens##2, op, name); PORT_CASE(tens##3, op, name);	\
	PORT_CASE(tens##4, op, name); PORT_CASE(tens##5, op, name);	\
	PORT_CASE(tens##6, op, name); PORT_CASE(tens##7, op, name);	\
	PORT_CASE(tens##8, op, name); PORT_CASE(tens##9, op, name)

#define PORT_SWITCH(index, op, name, cycle_register)	\
	do {						\
		switch (index) {			\
		PORT_TEN_CASES(, op, name);		\
		PORT_TEN_CASES(1, op, name);		\
		PORT_TEN_CASES(2, op, name);		\
		PORT_CASE(30, op, name);		\
		default:				\
			op(cycle_register);		\
		}					\
	} while (0)

#define PORT_READ(reg)			(value = read_sysreg(reg))
#define PORT_WRITE(reg)			write_sysreg(value, reg)

static inline u64 port_read_counter(unsigned int index)
{
	u64 value;

	PORT_SWITCH(index, PORT_READ, pmevcntr, pmccntr_el0);
	return value;
}

static inline void port_write_counter(unsigned int index, u64 value)
{
	PORT_SWITCH(index, PORT_WRITE, pmevcntr, pmccntr_el0);
}

static inline u64 port_read_type(unsigned int index)
{
	u64 value;

	PORT_SWITCH(index, PORT_READ, pmevtyper, pmccfiltr_el0);
	return value;
}

static inline void port_write_type(unsigned int index, u64 value)
{
	PORT_SWITCH(index, PORT_WRITE, pmevtyper, pmccfiltr_el0);
}

#endif /* CHAINPMU_PORT_H */
