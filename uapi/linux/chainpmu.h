/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The perf_event_open() interface of the chainpmu PMU.
 *
 * Set perf_event_attr.type to the number in CHAINPMU_SYSFS_DIR "/type", and
 * fill in the fields below with CHAINPMU_SET(). Every other bit of config,
 * config1, config2 and config3 is reserved and must be zero.
 */
#ifndef _UAPI_LINUX_CHAINPMU_H
#define _UAPI_LINUX_CHAINPMU_H

#include <linux/types.h>

#define CHAINPMU_NAME			"chainpmu"
#define CHAINPMU_SYSFS_DIR		"/sys/bus/event_source/devices/" CHAINPMU_NAME

/* Goes before the name of a common event to make a name that no other PMU has. */
#define CHAINPMU_EVENT_NAME_PREFIX	CHAINPMU_NAME "_"

/* The PMUv3 event number. */
#define CHAINPMU_EVENT_WORD		config
#define CHAINPMU_EVENT_SHIFT		0
#define CHAINPMU_EVENT_WIDTH		16

/*
 * Where counters have 32 bits and the PMU has the CHAIN event, count on a pair
 * of them, which needs no timer. The count has 64 bits either way.
 */
#define CHAINPMU_LONG_WORD		config1
#define CHAINPMU_LONG_SHIFT		0
#define CHAINPMU_LONG_WIDTH		1

/* Asks to read the counter from user space. Refused with EOPNOTSUPP. */
#define CHAINPMU_RDPMC_WORD		config1
#define CHAINPMU_RDPMC_SHIFT		1
#define CHAINPMU_RDPMC_WIDTH		1

/*
 * Ties the event to one type of core, or to none if 0. On other cores it counts
 * nothing while its running time goes on, so that tools do not scale it up.
 */
#define CHAINPMU_CORE_TYPE_WORD		config2
#define CHAINPMU_CORE_TYPE_SHIFT	0
#define CHAINPMU_CORE_TYPE_WIDTH	20

/* From the fields of MIDR_EL1: Cortex-A53 is CHAINPMU_MAKE_CORE_TYPE(0x41, 0xd03). */
#define CHAINPMU_MAKE_CORE_TYPE(implementer, part)	((implementer) << 12 | (part))

/* @attr points to a perf_event_attr, and @field is CHAINPMU_EVENT or the like. */
#define CHAINPMU_MAX(field)		((1ULL << field##_WIDTH) - 1)
#define CHAINPMU_GET(attr, field)	\
	(((attr)->field##_WORD >> field##_SHIFT) & ((1ULL << field##_WIDTH) - 1))
#define CHAINPMU_SET(attr, field, value)	\
	chainpmu_set_bits(&(attr)->field##_WORD, field##_SHIFT, field##_WIDTH, value)

static inline void chainpmu_set_bits(__u64 *word, unsigned int shift, unsigned int width,
				     __u64 value)
{
	__u64 mask = ((1ULL << width) - 1) << shift;

	*word = (*word & ~mask) | ((value << shift) & mask);
}

#endif /* _UAPI_LINUX_CHAINPMU_H */
