/* SPDX-License-Identifier: GPL-2.0 */
/* The driver's port header for the host: every access goes to the active model::pmu. */
#ifndef CHAINPMU_PORT_H
#define CHAINPMU_PORT_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/cdefs.h>

typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t s32;
typedef int64_t s64;

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#ifdef __cplusplus
extern "C" {
#endif

u32 port_highest_bit(u32 set);
void port_isb(void);
void port_spin_us(unsigned int microseconds);
bool port_is_guest(void);

/* The model's in-tree driver keeps its mask in the order of Linux 6.1, so that a mix-up shows. */
u32 port_read_used(const unsigned long* mask);
void port_reserve(unsigned long* mask, u32 counters);
void port_release(unsigned long* mask, u32 counters);

u64 port_read_id_aa64dfr0(void);
u64 port_read_midr(void);
u64 port_read_pmceid0(void);
u64 port_read_pmceid1(void);
u64 port_read_pmcr(void);
u64 port_read_pmcntenset(void);
u64 port_read_pmintenset(void);
u64 port_read_pmmir(void);
u64 port_read_pmovsclr(void);
u64 port_read_pmuserenr(void);
u64 port_read_counter(unsigned int index);
u64 port_read_type(unsigned int index);

void port_write_pmcr(u64 value);
void port_write_pmcntenset(u64 value);
void port_write_pmcntenclr(u64 value);
void port_write_pmintenset(u64 value);
void port_write_pmintenclr(u64 value);
void port_write_pmovsset(u64 value);
void port_write_pmovsclr(u64 value);
void port_write_pmuserenr(u64 value);
void port_write_counter(unsigned int index, u64 value);
void port_write_type(unsigned int index, u64 value);
u64 port_swap_counter(unsigned int index, u64 value);

#ifdef __cplusplus
}
#endif

#endif
