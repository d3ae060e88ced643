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

/* A core type is MIDR_EL1's implementer and part number: 0x41d03 is Cortex-A53. */
#define CHAINPMU_MIDR_CORE_TYPE(midr)	((((midr) >> 12) & 0xff000) | (((midr) >> 4) & 0xfff))

/* Calls X(name in format/, field) for every field. */
#define CHAINPMU_FOR_EACH_FIELD(X)	\
	X(event, CHAINPMU_EVENT)	\
	X(long, CHAINPMU_LONG)		\
	X(rdpmc, CHAINPMU_RDPMC)	\
	X(core_type, CHAINPMU_CORE_TYPE)

/* @attr points to a perf_event_attr, and @field is CHAINPMU_EVENT or the like. */
#define CHAINPMU_MAX(field)		((1ULL << field##_WIDTH) - 1)
#define CHAINPMU_MASK(field)		(CHAINPMU_MAX(field) << field##_SHIFT)
#define CHAINPMU_GET(attr, field)	\
	(((attr)->field##_WORD >> field##_SHIFT) & CHAINPMU_MAX(field))
#define CHAINPMU_SET(attr, field, value)					\
	((attr)->field##_WORD = ((attr)->field##_WORD & ~CHAINPMU_MASK(field)) |	\
				(((value) & CHAINPMU_MAX(field)) << field##_SHIFT))

#endif /* _UAPI_LINUX_CHAINPMU_H */
