// SPDX-License-Identifier: MIT
// What the running kernel is asked directly.
#pragma once

#include <linux/perf_event.h>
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

} // namespace chainpmu::detail
