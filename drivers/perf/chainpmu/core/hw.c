// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>

#include "hw.h"

bool chainpmu_hw_probe(struct chainpmu_hw *hw)
{
	u64 midr = port_read_midr();

	hw->version = PMUV3_VERSION(port_read_id_aa64dfr0());
	if (hw->version == PMUV3_VERSION_NONE || hw->version == PMUV3_VERSION_IMPDEF)
		return false;

	hw->core_type = CHAINPMU_MAKE_CORE_TYPE((midr >> 24) & 0xff, (midr >> 4) & 0xfff);
	hw->counters = ((1U << PMUV3_PMCR_N(port_read_pmcr())) - 1) | PMUV3_CYCLE_COUNTER;
	hw->pmceid[0] = port_read_pmceid0();
	hw->pmceid[1] = port_read_pmceid1();
	return true;
}

bool chainpmu_hw_equal(const struct chainpmu_hw *a, const struct chainpmu_hw *b)
{
	return a->core_type == b->core_type && a->version == b->version &&
	       a->counters == b->counters &&
	       a->pmceid[0] == b->pmceid[0] && a->pmceid[1] == b->pmceid[1];
}

void chainpmu_hw_reset(const struct chainpmu_hw *hw)
{
	const u32 all = PMUV3_EVENT_COUNTERS | PMUV3_CYCLE_COUNTER;

	port_write_pmcntenclr(all);
	port_write_pmintenclr(all);
	port_write_pmovsclr(all);
	/* Or PMCR.E would start, and programming would meet, counters that are still enabled. */
	port_isb();
	port_write_pmcr(PMUV3_PMCR_E | PMUV3_PMCR_LC |
			(chainpmu_hw_has_64bit_counters(hw) ? PMUV3_PMCR_LP : 0));
}

bool chainpmu_hw_is_running(void)
{
	return port_read_pmcr() & PMUV3_PMCR_E;
}

/* None of these needs a barrier: the return to user space is one. */
void chainpmu_hw_grant_user_access(u32 wipe)
{
	for (; wipe; wipe &= ~(1U << port_highest_bit(wipe)))
		port_write_counter(port_highest_bit(wipe), 0);
	port_write_pmuserenr(PMUV3_USER_READS);
}

void chainpmu_hw_revoke_user_access(void)
{
	port_write_pmuserenr(0);
}

bool chainpmu_hw_has_user_access(void)
{
	return port_read_pmuserenr() == PMUV3_USER_READS;
}
