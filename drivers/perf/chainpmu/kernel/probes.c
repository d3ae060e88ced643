// SPDX-License-Identifier: GPL-2.0
/*
 * Not part of the module. Kbuild compiles each section by itself, and defines
 * HAVE_<name> for compat.h if it can. Version numbers would not do: stable and
 * vendor kernels take these changes at different times.
 */

#include <linux/interrupt.h>
#include <linux/perf/arm_pmu.h>
#include <linux/perf_event.h>
#include <linux/platform_device.h>
#include <linux/sysctl.h>

#ifdef PROBE_PMU_CONTEXT
struct perf_event_pmu_context probe;
#endif

#ifdef PROBE_PMU_DISABLE_COUNT
int probe = offsetof(struct pmu, pmu_disable_count);
#endif

#ifdef PROBE_CPU_CONTEXT_POINTERS
static_assert(sizeof(*((struct pmu *)0)->cpu_pmu_context) == sizeof(void *));
#endif

#ifdef PROBE_USER_READ_CNT
int probe = PERF_EVENT_FLAG_USER_READ_CNT;
#endif

#ifdef PROBE_PERF_TIME_CTX
struct perf_time_ctx probe;
#endif

#ifdef PROBE_ATTR_CONFIG3
int probe = offsetof(struct perf_event_attr, config3);
#endif

#ifdef PROBE_ATTR_CONFIG4
int probe = offsetof(struct perf_event_attr, config4);
#endif

#ifdef PROBE_ATTR_SIGTRAP
struct perf_event_attr probe = { .sigtrap = 1 };
#endif

#ifdef PROBE_EVENT_PENDING_IRQ
int probe = offsetof(struct perf_event, pending_irq);
#endif

#ifdef PROBE_EVENT_PENDING_DISABLE_IRQ
int probe = offsetof(struct perf_event, pending_disable_irq);
#endif

#ifdef PROBE_ORIG_OVERFLOW_HANDLER
int probe = offsetof(struct perf_event, orig_overflow_handler);
#endif

#ifdef PROBE_HRTIMER_SETUP
void *probe = hrtimer_setup;
#endif

#ifdef PROBE_PLATFORM_GET_IRQ_AFFINITY
void *probe = platform_get_irq_affinity;
#endif

#ifdef PROBE_REQUEST_PERCPU_IRQ_AFFINITY
void *probe = request_percpu_irq_affinity;
#endif

#ifdef PROBE_SCHED_SWITCH_WITHOUT_STATE
#include <trace/events/sched.h>
static_assert(__same_type(register_trace_sched_switch,
			  int (void (*)(void *, bool, struct task_struct *, struct task_struct *),
			       void *)));
#endif

/* Compiling cannot tell whether irq_set_affinity() is exported. This function came later. */
#ifdef PROBE_IRQ_SET_AND_HINT
void *probe = irq_set_affinity_and_hint;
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

#ifdef PROBE_ARM_PMU_AVOID_PMCCNTR
int probe = offsetof(struct arm_pmu, avoid_pmccntr);
#endif

#ifdef PROBE_ARM_PMUV3_H
#include <linux/perf/arm_pmuv3.h>
#endif

#ifdef PROBE_PMUACR
#include <linux/perf/arm_pmuv3.h>
void *probe = write_pmuacr;
#endif
