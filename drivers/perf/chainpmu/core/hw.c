// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>

#include "hw.h"

/* This core's cycle counter runs on in WFI and WFE, where CPU_CYCLES stops. */
#define NVIDIA_OLYMPUS	CHAINPMU_MAKE_CORE_TYPE(0x4e, 0x010)

static void decode_pmmir(struct chainpmu_hw *hw, u32 pmmir)
{
	const u32 widest_threshold = CHAINPMU_MAX(CHAINPMU_THRESHOLD);
	u32 width = PMUV3_PMMIR_BUS_WIDTH(pmmir);

	hw->slots = PMUV3_PMMIR_SLOTS(pmmir);
	hw->bus_slots = PMUV3_PMMIR_BUS_SLOTS(pmmir);
	/* 3 stands for 4 bytes and 12 for 2,048. The other values are reserved. */
	hw->bus_width = width >= 3 && width <= 12 ? 1U << (width - 1) : 0;
	hw->threshold_max = ((1U << PMUV3_PMMIR_THWIDTH(pmmir)) - 1) & widest_threshold;
}

bool chainpmu_hw_probe(struct chainpmu_hw *hw)
{
	u64 midr = port_read_midr();

	hw->version = PMUV3_VERSION(port_read_id_aa64dfr0());
	if (hw->version == PMUV3_VERSION_NONE || hw->version == PMUV3_VERSION_IMPDEF)
		return false;

	hw->is_virtual = port_is_guest();
	hw->core_type = CHAINPMU_MAKE_CORE_TYPE((midr >> 24) & 0xff, (midr >> 4) & 0xfff);
	hw->counters = (1U << PMUV3_PMCR_N(port_read_pmcr())) - 1;
	if (hw->core_type != NVIDIA_OLYMPUS)
		hw->counters |= PMUV3_CYCLE_COUNTER;
	hw->pmceid[0] = port_read_pmceid0();
	hw->pmceid[1] = port_read_pmceid1();
	decode_pmmir(hw, hw->version >= PMUV3_VERSION_V3P4 ? (u32)port_read_pmmir() : 0);
	return true;
}

bool chainpmu_hw_equal(const struct chainpmu_hw *a, const struct chainpmu_hw *b)
{
	return a->core_type == b->core_type && a->version == b->version &&
	       a->counters == b->counters && a->threshold_max == b->threshold_max &&
	       a->slots == b->slots &&
	       a->bus_slots == b->bus_slots && a->bus_width == b->bus_width &&
	       a->pmceid[0] == b->pmceid[0] && a->pmceid[1] == b->pmceid[1];
}

void chainpmu_hw_reset(const struct chainpmu_hw *hw)
{
	port_write_pmcntenclr(PMUV3_ALL_COUNTERS);
	port_write_pmintenclr(PMUV3_ALL_COUNTERS);
	port_write_pmovsclr(PMUV3_ALL_COUNTERS);
	/* The counters must be disabled before PMCR.E is set, and before they are programmed. */
	port_isb();
	port_write_pmcr(chainpmu_hw_controls(hw));
}

void chainpmu_hw_leave(u64 cycle_filter)
{
	if (port_read_pmcntenset())
		return;

	port_write_type(PMUV3_CYCLE_INDEX, cycle_filter);
	port_write_pmcr(port_read_pmcr() & ~(u64)PMUV3_PMCR_E);
}

/* The functions below need no barrier: the return to user space is one. */
void chainpmu_hw_wipe(u32 counters)
{
	while (counters) {
		u32 index = port_highest_bit(counters);

		/* In a guest, a write costs far more than a read. */
		if (port_read_counter(index))
			port_write_counter(index, 0);
		counters &= ~(1U << index);
	}
}

u32 chainpmu_hw_grant_user_access(void)
{
	u64 value = port_read_pmuserenr();
	u32 missing = PMUV3_USER_READS & ~(u32)value;

	if (missing)
		port_write_pmuserenr(value | missing);
	return missing;
}

void chainpmu_hw_revoke_user_access(u32 granted)
{
	if (granted)
		port_write_pmuserenr(port_read_pmuserenr() & ~(u64)granted);
}

bool chainpmu_hw_has_user_access(void)
{
	/* The in-tree driver and KVM set more bits. */
	return (port_read_pmuserenr() & PMUV3_USER_READS) == PMUV3_USER_READS;
}
