// SPDX-License-Identifier: MIT
#pragma once

#include "kernel_group.hpp"
#include "machine.hpp"

#include <chainpmu/event.hpp>
#include <chainpmu/method.hpp>
#include <chainpmu/options.hpp>

#include <functional>

namespace chainpmu::detail {

method choose_method(const std::vector<event>& events, const options& options,
                     const machine& machine, const std::vector<pmu>& cores);
perf_event_attr make_attr(const event& event, const pmu* core, const options& options,
                          const method& method);

// Opens something on each of the target's tasks, as perf_event_open() takes them. A thread that
// starts meanwhile may have inherited all of it, some, or none, so then this starts again.
void open_each_task(const target& target, const std::function<void()>& close_all,
                    const std::function<void(pid_t)>& open);

// Some events, opened in the kernel as often as it takes: for each thread of the target, on each
// place that it can run, in as many groups as the counters need. They start out running.
class opened_events {
public:
    opened_events(const std::vector<event>& events, const options& options, const machine& machine);

    // `direct` says that the kernel was asked for direct reads.
    [[nodiscard]] const chainpmu::method& method() const noexcept { return method_; }

    // Of the first thread and place, which is all there is if `direct`.
    [[nodiscard]] std::vector<int> descriptors() const;

    void set_running(bool running) const;
    void read(std::span<totals> sums) const;

private:
    // The events in order, split into groups.
    using place = std::vector<kernel_group>;
    using task = std::vector<place>;

    std::vector<task> tasks_;
    chainpmu::method method_;
};

} // namespace chainpmu::detail
