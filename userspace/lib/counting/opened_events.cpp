// SPDX-License-Identifier: MIT
#include "opened_events.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <chainpmu/event_set.hpp>

#include <array>
#include <tuple>

namespace chainpmu::detail {
namespace {

[[noreturn]] void fail_as_too_large(const open_plan& plan, std::size_t fitting)
{
    std::vector<std::string> names;
    for (const event_spec& spec : std::span(plan.specs()).first(fitting)) {
        names.push_back(printable(spec.text));
    }
    fail(E2BIG, "the group is too large: of " + std::to_string(plan.specs().size()) +
                    " events the first " + std::to_string(fitting) + " would fit (" +
                    join(names, ", ") + "); drop the rest, or set options.multiplex" +
                    (plan.method().chained
                         ? ", or clear options.chained and 'long', which take two counters for each"
                         : ""));
}

// Empty if the task has exited meanwhile.
std::vector<kernel_group> open_place(const open_plan& plan, const pmu_plan& on, pid_t task, int cpu)
{
    std::vector<kernel_group> groups;

    for (std::size_t index = 0; index < on.attrs.size(); ++index) {
        // EINVAL may mean that the group is full. It does, if the event opens by itself.
        int error = groups.empty() ? EINVAL : groups.back().add(on.attrs[index]);
        if (error == EINVAL) {
            error = groups.emplace_back(task, cpu, plan.cgroup()).add(on.attrs[index]);
        }

        if (error == ESRCH) {
            return {};
        }
        if (error != 0) {
            fail_to_open(error, plan.attempt_of(on, index));
        }
        if (groups.size() > 1 && !plan.options().multiplex) {
            fail_as_too_large(plan, index);
        }
    }
    return groups;
}

} // namespace

opened_events::opened_events(const open_plan& plan) : method_(plan.method())
{
    const auto open_task = [&](pid_t id) {
        task places;
        for (const pmu_plan& on : plan.pmus()) {
            for (const int cpu : on.cpus) {
                places.push_back(open_place(plan, on, id, cpu));
                if (places.back().empty()) {
                    return;
                }
                method_.parts = std::max(method_.parts, places.back().size());
            }
        }
        tasks_.push_back(std::move(places));
    };

    plan.open_each_task([&] { tasks_.clear(); }, open_task);
    if (tasks_.empty()) {
        fail_to_open(ESRCH, plan.attempt_of(plan.pmus().front(), 0));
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

void opened_events::zero_counts() const
{
    for (const kernel_group& group : tasks_.front().front()) {
        group.zero_counts();
    }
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

std::uint64_t opened_events::enabled_ns() const
{
    std::array<totals, event_set::max_events> members;
    std::ignore = tasks_.front().front().front().read(members);
    return members.front().enabled;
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
