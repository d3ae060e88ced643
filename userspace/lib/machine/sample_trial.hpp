// SPDX-License-Identifier: MIT
// Whether cycles can be sampled on a CPU, found by trying. That takes a millisecond if they can.
#pragma once

#include "pmu.hpp"

#include <sys/types.h>

namespace chainpmu::detail {

enum class trial {
    sampled,
    // It counted, or was refused for want of an interrupt.
    no_sample,
    // No driver takes the event there.
    no_driver,
    // It may not be opened, or did not count, so that silence proves nothing.
    unknown,
};

// The caller must be running on `cpu`. With no `core`, the kernel picks the PMU as it does for
// perf's plain "cycles". `task` is 0 for this thread, or `any`.
trial try_sampling(const pmu* core, pid_t task, int cpu);

// Whether the kernel's own driver for Arm lacks its interrupt on the CPU that this thread is on. It
// then loses 2^32 whenever a counter wraps unseen. Each CPU is tried once in a process.
bool loses_wraps_here(const pmu& core);

// What to tell the reader of such a count.
inline constexpr const char* lost_wraps_caveat =
    "the kernel's own driver gets no overflow interrupt, so a count may be short by a multiple of "
    "2^32; run 'sudo insmod chainpmu.ko' and let the module count";

} // namespace chainpmu::detail
