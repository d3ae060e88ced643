// SPDX-License-Identifier: MIT
#include "opened_events.hpp"

#include "errors.hpp"
#include "modifiers.hpp"
#include "names.hpp"

#include <chainpmu/event_set.hpp>
#include <linux/chainpmu.h>

#include <unistd.h>

#include <array>
#include <bit>
#include <cstddef>

namespace chainpmu::detail {
namespace {

constexpr int any = -1;

// The events as one PMU takes them, and where to open them.
struct plan {
    const pmu* core;
    std::vector<int> cpus;
    std::vector<perf_event_attr> attrs;
};

bool is_software_with_modifiers(const event& event)
{
    return is_software(without_modifiers(event));
}

// By its place among the flags, since headers before Linux 5.13 have no name for it.
void set_inherit_thread(perf_event_attr& attr)
{
    constexpr unsigned int bit = 35;
    auto* flags = reinterpret_cast<unsigned char*>(&attr) + offsetof(perf_event_attr, read_format) +
                  sizeof(attr.read_format);
    flags[bit / 8] |= std::endian::native == std::endian::little ? 1 << bit % 8 : 0x80 >> bit % 8;
}

// Naming the CPU is the one way to send a generic event to a cluster that every kernel has.
std::vector<int> cpus_for(const pmu* core, std::size_t clusters, const target& target)
{
    if (target.what != target::kind::cpu) {
        return clusters > 1 ? core->cpus : std::vector{any};
    }
    const bool covers =
        clusters <= 1 || std::count(core->cpus.begin(), core->cpus.end(), target.id) > 0;
    return covers ? std::vector{target.id} : std::vector<int>{};
}

std::vector<plan> make_plans(const std::vector<event>& events, const options& options,
                             const std::vector<pmu>& cores, const method& method)
{
    std::vector<plan> plans;

    for (std::size_t index = 0; index < std::max<std::size_t>(cores.size(), 1); ++index) {
        const pmu* core = cores.empty() ? nullptr : &cores[index];
        plan next{core, cpus_for(core, cores.size(), options.target), {}};
        if (next.cpus.empty()) {
            continue;
        }
        for (const event& event : events) {
            next.attrs.push_back(make_attr(event, core, options, method));
        }
        plans.push_back(std::move(next));
    }

    if (plans.empty() ||
        (options.target.what == target::kind::cpu &&
         (options.target.id < 0 || options.target.id >= sysconf(_SC_NPROCESSORS_CONF)))) {
        fail(ENODEV, "there is no CPU " + std::to_string(options.target.id) + " with a PMU");
    }
    return plans;
}

// Empty if the task has exited meanwhile.
std::vector<kernel_group> open_place(const std::vector<event>& events, const options& options,
                                     const machine& machine, const plan& plan, pid_t task, int cpu)
{
    std::vector<kernel_group> groups;

    for (std::size_t index = 0; index < events.size(); ++index) {
        const perf_event_attr& attr = plan.attrs[index];

        // EINVAL may mean that the group is full. It does, if the event opens by itself.
        int error = groups.empty() ? EINVAL : groups.back().add(attr);
        if (error == EINVAL) {
            error = groups.emplace_back(task, cpu).add(attr);
        }

        if (error == ESRCH) {
            return {};
        }
        if (error != 0) {
            fail_to_open(error, {events[index], attr, options.target, plan.core, machine.paranoid});
        }
        if (groups.size() > 1 && !options.multiplex) {
            fail_as_too_large(events, index, options.chained);
        }
    }
    return groups;
}

std::vector<pid_t> tasks_of(const target& target)
{
    switch (target.what) {
    case target::kind::process:
        return threads_of(target.id);
    case target::kind::cpu:
        return {any};
    default:
        return {0};
    }
}

} // namespace

method choose_method(const std::vector<event>& events, const options& options,
                     const machine& machine, const std::vector<pmu>& cores)
{
    method chosen;
    for (const pmu& core : cores) {
        chosen.pmus.push_back(core.label());
    }
    if (!cores.empty() && cores.front().is_module()) {
        chosen.direct = options.direct && machine.user_access && !options.children &&
                        options.target.what == target::kind::this_thread && cores.size() == 1 &&
                        std::none_of(events.begin(), events.end(), is_software_with_modifiers);
        chosen.chained = options.chained && cores.front().capability("chaining") == 1;
        chosen.timer = !chosen.chained && cores.front().capability("counter_width") == 32;
    }
    return chosen;
}

perf_event_attr make_attr(const event& event, const pmu* core, const options& options,
                          const method& method)
{
    perf_event_attr attr = resolve(without_modifiers(event), core);

    // These two happen in the kernel alone, and would otherwise read 0.
    const bool only_in_kernel =
        attr.type == PERF_TYPE_SOFTWARE && (attr.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
                                            attr.config == PERF_COUNT_SW_CPU_MIGRATIONS);
    attr.exclude_kernel = attr.exclude_hv = options.kernel || only_in_kernel ? 0 : 1;

    if (options.target.what != target::kind::cpu) {
        const bool whole_process = options.target.what == target::kind::process;
        attr.inherit = options.children || whole_process ? 1 : 0;
        if (whole_process && !options.children) {
            set_inherit_thread(attr);
        }
        // Apple's driver insists, and a guest is no part of the task that runs it.
        // A PMU that is no core's, such as "msr", refuses every filter.
        const bool off_core =
            attr.type >= PERF_TYPE_MAX && (core == nullptr || attr.type != core->type);
        attr.exclude_guest = off_core ? 0 : 1;
        attr.enable_on_exec = options.start_on_exec ? 1 : 0;
    }
    apply_modifiers(modifiers_of(event), attr);

    if (core != nullptr && core->is_module() && attr.type == core->type) {
        CHAINPMU_SET(&attr, CHAINPMU_LONG, method.chained ? 1 : 0);
        CHAINPMU_SET(&attr, CHAINPMU_RDPMC, method.direct ? 1 : 0);
        CHAINPMU_SET(&attr, CHAINPMU_RDPMC_PAIRS, method.direct ? 1 : 0);
    }
    return attr;
}

void open_each_task(const target& target, const std::function<void()>& close_all,
                    const std::function<void(pid_t)>& open)
{
    for (int attempt = 1;; ++attempt) {
        const std::vector<pid_t> before = tasks_of(target);
        close_all();
        std::for_each(before.begin(), before.end(), open);

        const std::vector<pid_t> after = tasks_of(target);
        if (std::includes(before.begin(), before.end(), after.begin(), after.end())) {
            return;
        }
        if (attempt == 100) {
            fail(EAGAIN, "process " + std::to_string(target.id) +
                             " starts threads faster than they can be opened: stop it meanwhile");
        }
    }
}

opened_events::opened_events(const std::vector<event>& events, const options& options,
                             const machine& machine)
{
    const std::vector<pmu> cores = pmus_for(events, machine);
    method_ = choose_method(events, options, machine, cores);
    const std::vector<plan> plans = make_plans(events, options, cores, method_);

    const auto open_task = [&](pid_t id) {
        task places;
        for (const plan& plan : plans) {
            for (const int cpu : plan.cpus) {
                places.push_back(open_place(events, options, machine, plan, id, cpu));
                if (places.back().empty()) {
                    return;
                }
                method_.parts = std::max(method_.parts, places.back().size());
            }
        }
        tasks_.push_back(std::move(places));
    };

    const auto close_all = [&] { tasks_.clear(); };
    open_each_task(options.target, close_all, open_task);

    if (tasks_.empty()) {
        fail_to_open(ESRCH,
                     {events.front(), plans.front().attrs.front(), options.target, nullptr, {}});
    }
}

std::vector<int> opened_events::descriptors() const
{
    std::vector<int> all;
    for (const kernel_group& group : tasks_.front().front()) {
        all.insert(all.end(), group.descriptors().begin(), group.descriptors().end());
    }
    return all;
}

void opened_events::set_running(bool running) const
{
    for (const task& places : tasks_) {
        for (const place& groups : places) {
            for (const kernel_group& group : groups) {
                group.set_running(running);
            }
        }
    }
}

void opened_events::read(std::span<totals> sums) const
{
    std::array<totals, event_set::max_events> of_task;
    std::array<totals, event_set::max_events> of_place;

    std::fill(sums.begin(), sums.end(), totals{});
    for (const task& places : tasks_) {
        std::fill_n(of_task.begin(), sums.size(), totals{});
        for (const place& groups : places) {
            std::span<totals> unread = of_place;
            for (const kernel_group& group : groups) {
                unread = group.read(unread);
            }
            for (std::size_t index = 0; index < sums.size(); ++index) {
                add_cluster(of_task[index], of_place[index]);
            }
        }
        for (std::size_t index = 0; index < sums.size(); ++index) {
            add_task(sums[index], of_task[index]);
        }
    }
}

} // namespace chainpmu::detail
