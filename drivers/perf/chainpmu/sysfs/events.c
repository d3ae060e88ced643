// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>
#include <linux/perf_event.h>

#include "state/cpu.h"
#include "sysfs.h"

static ssize_t event_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "event=0x%04llx\n",
			  container_of(attr, struct perf_pmu_events_attr, attr)->id);
}

#define COMMON_EVENT(number, name)	{ number, #name, CHAINPMU_EVENT_NAME_PREFIX #name }

/* Without SW_INCR, which user space cannot raise, and CHAIN, which means nothing alone. */
static const struct {
	u32 number;
	const char *name, *prefixed_name;
} common_events[] = {
	COMMON_EVENT(0x0001, l1i_cache_refill),
	COMMON_EVENT(0x0002, l1i_tlb_refill),
	COMMON_EVENT(0x0003, l1d_cache_refill),
	COMMON_EVENT(0x0004, l1d_cache),
	COMMON_EVENT(0x0005, l1d_tlb_refill),
	COMMON_EVENT(0x0006, ld_retired),
	COMMON_EVENT(0x0007, st_retired),
	COMMON_EVENT(0x0008, inst_retired),
	COMMON_EVENT(0x0009, exc_taken),
	COMMON_EVENT(0x000a, exc_return),
	COMMON_EVENT(0x000b, cid_write_retired),
	COMMON_EVENT(0x000c, pc_write_retired),
	COMMON_EVENT(0x000d, br_immed_retired),
	COMMON_EVENT(0x000e, br_return_retired),
	COMMON_EVENT(0x000f, unaligned_ldst_retired),
	COMMON_EVENT(0x0010, br_mis_pred),
	COMMON_EVENT(0x0011, cpu_cycles),
	COMMON_EVENT(0x0012, br_pred),
	COMMON_EVENT(0x0013, mem_access),
	COMMON_EVENT(0x0014, l1i_cache),
	COMMON_EVENT(0x0015, l1d_cache_wb),
	COMMON_EVENT(0x0016, l2d_cache),
	COMMON_EVENT(0x0017, l2d_cache_refill),
	COMMON_EVENT(0x0018, l2d_cache_wb),
	COMMON_EVENT(0x0019, bus_access),
	COMMON_EVENT(0x001a, memory_error),
	COMMON_EVENT(0x001b, inst_spec),
	COMMON_EVENT(0x001c, ttbr_write_retired),
	COMMON_EVENT(0x001d, bus_cycles),
	COMMON_EVENT(0x001f, l1d_cache_allocate),
	COMMON_EVENT(0x0020, l2d_cache_allocate),
	COMMON_EVENT(0x0021, br_retired),
	COMMON_EVENT(0x0022, br_mis_pred_retired),
	COMMON_EVENT(0x0023, stall_frontend),
	COMMON_EVENT(0x0024, stall_backend),
	COMMON_EVENT(0x0025, l1d_tlb),
	COMMON_EVENT(0x0026, l1i_tlb),
	COMMON_EVENT(0x0027, l2i_cache),
	COMMON_EVENT(0x0028, l2i_cache_refill),
	COMMON_EVENT(0x0029, l3d_cache_allocate),
	COMMON_EVENT(0x002a, l3d_cache_refill),
	COMMON_EVENT(0x002b, l3d_cache),
	COMMON_EVENT(0x002c, l3d_cache_wb),
	COMMON_EVENT(0x002d, l2d_tlb_refill),
	COMMON_EVENT(0x002e, l2i_tlb_refill),
	COMMON_EVENT(0x002f, l2d_tlb),
	COMMON_EVENT(0x0030, l2i_tlb),
	COMMON_EVENT(0x0031, remote_access),
	COMMON_EVENT(0x0032, ll_cache),
	COMMON_EVENT(0x0033, ll_cache_miss),
	COMMON_EVENT(0x0034, dtlb_walk),
	COMMON_EVENT(0x0035, itlb_walk),
	COMMON_EVENT(0x0036, ll_cache_rd),
	COMMON_EVENT(0x0037, ll_cache_miss_rd),
	COMMON_EVENT(0x0038, remote_access_rd),
	COMMON_EVENT(0x0039, l1d_cache_lmiss_rd),
	COMMON_EVENT(0x003a, op_retired),
	COMMON_EVENT(0x003b, op_spec),
	COMMON_EVENT(0x003c, stall),
	COMMON_EVENT(0x003d, stall_slot_backend),
	COMMON_EVENT(0x003e, stall_slot_frontend),
	COMMON_EVENT(0x003f, stall_slot),
	COMMON_EVENT(0x4000, sample_pop),
	COMMON_EVENT(0x4001, sample_feed),
	COMMON_EVENT(0x4002, sample_filtrate),
	COMMON_EVENT(0x4003, sample_collision),
	COMMON_EVENT(0x4004, cnt_cycles),
	COMMON_EVENT(0x4005, stall_backend_mem),
	COMMON_EVENT(0x4006, l1i_cache_lmiss),
	COMMON_EVENT(0x4009, l2d_cache_lmiss_rd),
	COMMON_EVENT(0x400a, l2i_cache_lmiss),
	COMMON_EVENT(0x400b, l3d_cache_lmiss_rd),
	COMMON_EVENT(0x400c, trb_wrap),
	COMMON_EVENT(0x400d, pmu_ovfs),
	COMMON_EVENT(0x400e, trb_trig),
	COMMON_EVENT(0x400f, pmu_hovfs),
	COMMON_EVENT(0x4010, trcextout0),
	COMMON_EVENT(0x4011, trcextout1),
	COMMON_EVENT(0x4012, trcextout2),
	COMMON_EVENT(0x4013, trcextout3),
	COMMON_EVENT(0x4018, cti_trigout4),
	COMMON_EVENT(0x4019, cti_trigout5),
	COMMON_EVENT(0x401a, cti_trigout6),
	COMMON_EVENT(0x401b, cti_trigout7),
	COMMON_EVENT(0x4020, ldst_align_lat),
	COMMON_EVENT(0x4021, ld_align_lat),
	COMMON_EVENT(0x4022, st_align_lat),
	COMMON_EVENT(0x4024, mem_access_checked),
	COMMON_EVENT(0x4025, mem_access_checked_rd),
	COMMON_EVENT(0x4026, mem_access_checked_wr),
};

static struct perf_pmu_events_attr entries[2 * ARRAY_SIZE(common_events) +
					   CHAINPMU_NR_GENERIC_EVENTS];
static struct attribute *event_attrs[ARRAY_SIZE(entries) + 1];

const struct attribute_group chainpmu_events_group = {
	.name = "events",
	.attrs = event_attrs,
};

static unsigned int kinds_having(u32 event)
{
	const struct chainpmu_hw *kinds;
	unsigned int having = 0, count = chainpmu_kinds(&kinds);

	while (count--)
		having += chainpmu_hw_has_event(&kinds[count], event);
	return having;
}

/* The first event to claim a name keeps it. */
static void list_event(const char *name, u32 number)
{
	unsigned int index;

	for (index = 0; event_attrs[index]; index++) {
		if (!strcmp(event_attrs[index]->name, name))
			return;
	}

	entries[index] = (struct perf_pmu_events_attr) {
		.attr = { .attr = { .name = name, .mode = 0444 }, .show = event_show },
		.id = number,
	};
	event_attrs[index] = &entries[index].attr.attr;
}

void chainpmu_list_events(void)
{
	const struct chainpmu_hw *kinds;
	unsigned int i, nr_kinds = chainpmu_kinds(&kinds);

	/* An event that only some cores have is listed, since it can be tied to them. */
	for (i = 0; i < ARRAY_SIZE(common_events); i++) {
		if (!kinds_having(common_events[i].number))
			continue;

		list_event(common_events[i].prefixed_name, common_events[i].number);
		if (!chainpmu_any_intree)
			list_event(common_events[i].name, common_events[i].number);
	}

	/* Beside the in-tree driver, these names are the only way to a generic event of ours. */
	for (i = 0; i < CHAINPMU_NR_GENERIC_EVENTS; i++) {
		const struct chainpmu_generic_event *generic = &chainpmu_generic_events[i];

		if (kinds_having(generic->event) == nr_kinds)
			list_event(generic->name, generic->event);
	}
}
