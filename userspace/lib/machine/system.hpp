// SPDX-License-Identifier: MIT
// What is learnt by asking the running kernel, or by trying an event.
#pragma once

#include "pmu.hpp"

#include <sys/types.h>

#include <vector>

namespace chainpmu::detail {

// For the task or the CPU of an event.
inline constexpr int any = -1;

// perf_event_open(): a descriptor that closes on exec, or minus the errno.
int open_event(perf_event_attr attr, pid_t task, int cpu, int leader = -1, unsigned long flags = 0);

// Whether a seccomp filter, as containers have, answers that call with EPERM or ENOSYS.
bool seccomp_refuses_events();

// Sorted, and empty if there is no such process.
std::vector<pid_t> threads_of(pid_t process);

std::size_t page_size() noexcept;

// The most samples a second that the kernel allows now. It lowers that if samples take too long.
std::uint64_t highest_frequency();

// What came of sampling cycles on one CPU.
enum class trial {
    sampled,
    // The event counted and gave no sample, or was refused for want of an interrupt.
    no_sample,
    // No driver takes the event there.
    no_driver,
    // The event may not be opened, or did not count, so that silence proves nothing.
    unknown,
};

// Takes a millisecond if sampling works. The caller must be running on `cpu`. With no `core`, the
// kernel picks the PMU as it does for perf's plain "cycles". `task` is 0 for this thread, or `any`.
trial try_sampling(const pmu* core, pid_t task, int cpu);

// Whether the kernel's own driver for Arm lacks its interrupt on the CPU that this thread is on. It
// then loses 2^32 whenever a counter wraps unseen, unless the module is loaded. Each CPU is tried
// once in a process.
bool loses_wraps_here(const pmu& core);

// What to tell the reader of such a count.
inline constexpr const char* lost_wraps_caveat =
    "the kernel's own driver gets no overflow interrupt, so a count may be short by a multiple of "
    "2^32; run 'sudo insmod chainpmu.ko', which keeps it right";

} // namespace chainpmu::detail
