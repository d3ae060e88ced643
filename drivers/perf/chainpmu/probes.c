// SPDX-License-Identifier: GPL-2.0
/*
 * Not part of the module. Kbuild compiles each section by itself, and defines
 * HAVE_<name> for compat.h if it can. Version numbers would not do: stable and
 * vendor kernels take these changes at different times.
 */

#include <linux/perf/arm_pmu.h>
#include <linux/perf_event.h>
#include <linux/sysctl.h>

#ifdef PROBE_PMU_CONTEXT
struct perf_event_pmu_context probe;
#endif

#ifdef PROBE_PMU_DISABLE_COUNT
int probe = offsetof(struct pmu, pmu_disable_count);
#endif

#ifdef PROBE_ATTR_CONFIG3
int probe = offsetof(struct perf_event_attr, config3);
#endif

#ifdef PROBE_REGISTER_SYSCTL_SZ
void *probe = register_sysctl_sz;
#endif

#ifdef PROBE_SYSCTL_CONST_TABLE
static_assert(__same_type(proc_dointvec,
			  int (const struct ctl_table *, int, void *, size_t *, loff_t *)));
#endif

#ifdef PROBE_ARM_PMU_CNTR_MASK
int probe = offsetof(struct arm_pmu, cntr_mask);
#endif

#ifdef PROBE_PMUACR
#include <linux/perf/arm_pmuv3.h>
void *probe = write_pmuacr;
#endif
