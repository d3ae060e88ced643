// SPDX-License-Identifier: GPL-2.0
#include "chainpmu_port.h"
#include "pmu.hpp"

#include <bit>

using model::pmu;

u32 port_highest_bit(u32 set)
{
    return static_cast<u32>(std::bit_width(set)) - 1;
}

void port_isb()
{
    pmu::active().isb();
}

bool port_is_guest()
{
    return pmu::active().identity().is_guest;
}

u32 port_read_used(const unsigned long* mask)
{
    return std::rotr(static_cast<u32>(*mask), 1);
}

void port_reserve(unsigned long* mask, u32 counters)
{
    *mask |= std::rotl(counters, 1);
    pmu::active().hand_over(counters, true);
}

void port_release(unsigned long* mask, u32 counters)
{
    *mask &= ~static_cast<unsigned long>(std::rotl(counters, 1));
    pmu::active().hand_over(counters, false);
}

u64 port_read_id_aa64dfr0()
{
    // The neighbouring fields are all ones, to catch a wrong mask.
    return ~u64{0xf00} | pmu::active().identity().version << 8;
}

u64 port_read_midr()
{
    return pmu::active().identity().midr;
}

u64 port_read_pmceid0()
{
    return pmu::active().read_pmceid(0);
}

u64 port_read_pmceid1()
{
    return pmu::active().read_pmceid(1);
}

u64 port_read_pmmir()
{
    return pmu::active().read_pmmir();
}

u64 port_read_pmcr()
{
    return pmu::active().read_pmcr();
}

u64 port_read_counter(unsigned index)
{
    return pmu::active().read_counter(index);
}

u64 port_read_type(unsigned index)
{
    return pmu::active().read_type(index);
}

void port_write_pmcr(u64 value)
{
    pmu::active().write_pmcr(value);
}

void port_write_pmcntenset(u64 value)
{
    pmu::active().write_pmcntenset(value);
}

void port_write_pmcntenclr(u64 value)
{
    pmu::active().write_pmcntenclr(value);
}

void port_write_pmintenclr(u64 value)
{
    pmu::active().write_pmintenclr(value);
}

void port_write_pmovsclr(u64 value)
{
    pmu::active().write_pmovsclr(value);
}

void port_write_counter(unsigned index, u64 value)
{
    pmu::active().write_counter(index, value);
}

void port_write_type(unsigned index, u64 value)
{
    pmu::active().write_type(index, value);
}

u64 port_read_pmuserenr()
{
    return pmu::active().read_pmuserenr();
}

void port_write_pmuserenr(u64 value)
{
    pmu::active().write_pmuserenr(value);
}

void port_spin_us(unsigned int /*microseconds*/) {}

u64 port_read_pmcntenset()
{
    return pmu::active().enabled();
}

u64 port_read_pmintenset()
{
    return pmu::active().interrupts_enabled();
}

u64 port_read_pmovsclr()
{
    return pmu::active().read_pmovsclr();
}

void port_write_pmintenset(u64 value)
{
    pmu::active().write_pmintenset(value);
}

void port_write_pmovsset(u64 value)
{
    pmu::active().write_pmovsset(value);
}

u64 port_swap_counter(unsigned index, u64 value)
{
    return pmu::active().swap_counter(index, value);
}
