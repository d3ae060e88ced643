// SPDX-License-Identifier: MIT
#pragma once

#include "kernel_group.hpp"
#include "open_plan.hpp"

namespace chainpmu::detail {

// Some events, opened in the kernel as often as it takes: for each thread of the target, on each
// place that it can run, in as many groups as the counters need. They start out running.
class opened_events {
public:
    explicit opened_events(const open_plan& plan);

    // `direct` says that the kernel was asked for direct reads.
    [[nodiscard]] const chainpmu::method& method() const noexcept { return method_; }

    // Of the first thread and place, which is all there is if `direct`.
    [[nodiscard]] std::vector<int> descriptors() const;
    // Of the same. Call while stopped, or the kernel can tear a page as it rewrites it.
    void zero_counts() const;

    void set_running(bool running) const;
    void read(std::span<totals> sums) const;
    // Of the first event, thread and place.
    [[nodiscard]] std::uint64_t enabled_ns() const;

private:
    // The events in order, split into groups.
    using place = std::vector<kernel_group>;
    using task = std::vector<place>;

    std::vector<task> tasks_;
    chainpmu::method method_;
};

} // namespace chainpmu::detail
