// SPDX-License-Identifier: MIT
// The one way from events and options to perf_event_open(), for counting and for sampling.
#pragma once

#include "open_errors.hpp"
#include "resolve/resolver.hpp"

#include <chainpmu/method.hpp>

#include <functional>

namespace chainpmu::detail {

// The events as one PMU takes them, and the CPUs to open them on.
struct pmu_plan {
    // Null for software events. It lives as long as the open_plan.
    const pmu* core;
    // Or just `any`.
    std::vector<int> cpus;
    std::vector<perf_event_attr> attrs;
};

class open_plan {
public:
    // Checks the options and the events. It opens nothing that outlasts it.
    // With `only_cpus`, a task is counted just while it is on one of them, and is not running
    // otherwise. With `cgroup`, the descriptor of its folder, a CPU counts only that group's tasks.
    open_plan(const resolver& resolver, std::vector<event_spec> specs, const options& options,
              const std::set<int>& only_cpus = {}, std::optional<int> cgroup = {});
    open_plan(const open_plan&) = delete;
    open_plan& operator=(const open_plan&) = delete;

    [[nodiscard]] const chainpmu::options& options() const noexcept { return options_; }
    [[nodiscard]] const std::vector<event_spec>& specs() const noexcept { return specs_; }
    // The same, as they were written.
    [[nodiscard]] std::vector<event> events() const;
    [[nodiscard]] std::optional<int> cgroup() const noexcept { return cgroup_; }
    // Never empty.
    [[nodiscard]] const std::vector<pmu_plan>& pmus() const noexcept { return plans_; }
    // `direct` says that the kernel is asked for direct reads.
    [[nodiscard]] const chainpmu::method& method() const noexcept { return method_; }

    // Makes a plan for one target::thread serve another.
    void move_to_thread(pid_t id) noexcept { options_.target = target::thread(id); }

    // Opens something on each of the target's tasks, as perf_event_open() takes them. A thread that
    // starts meanwhile may have inherited all of it, some, or none, so then this starts again.
    void open_each_task(const std::function<void()>& close_all,
                        const std::function<void(pid_t)>& open) const;

    // For explaining why the event of this index did not open.
    [[nodiscard]] attempt attempt_of(const pmu_plan& plan, std::size_t index) const;

private:
    void choose_module_fields(const pmu& module, perf_event_attr& attr);

    chainpmu::options options_;
    std::vector<event_spec> specs_;
    std::optional<int> cgroup_;
    std::optional<int> paranoid_;
    std::vector<pmu> cores_;
    std::vector<pmu_plan> plans_;
    chainpmu::method method_;
};

// For events as a program names them, on this machine as it is now.
open_plan plan_for(const std::vector<event>& events, const options& options);

} // namespace chainpmu::detail
