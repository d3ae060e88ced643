// SPDX-License-Identifier: MIT
#pragma once

#include "arithmetic.hpp"

#include <linux/perf_event.h>
#include <sys/types.h>

#include <optional>
#include <span>
#include <vector>

namespace chainpmu::detail {

// One perf group: events of one task, or of one CPU, that are on counters together or not at all.
class kernel_group {
public:
    kernel_group(pid_t task, int cpu, std::optional<int> cgroup = {})
        : task_(cgroup.value_or(task)), cpu_(cpu), flags_(cgroup ? PERF_FLAG_PID_CGROUP : 0)
    {
    }
    kernel_group(kernel_group&&) noexcept = default;
    kernel_group& operator=(kernel_group&&) = delete;
    ~kernel_group();

    // Opens another member, running. Returns 0 or an errno.
    int add(perf_event_attr attr);

    [[nodiscard]] const std::vector<int>& descriptors() const noexcept { return descriptors_; }

    void set_running(bool running) const;
    void zero_counts() const;

    // Fills the first elements, one for each member, and returns the rest.
    [[nodiscard]] std::span<totals> read(std::span<totals> members) const;

private:
    pid_t task_;
    int cpu_;
    unsigned long flags_;
    std::vector<int> descriptors_;
};

} // namespace chainpmu::detail
