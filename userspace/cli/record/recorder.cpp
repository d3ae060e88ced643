// SPDX-License-Identifier: MIT
#include "recorder.hpp"

#include "frame/output.hpp"
#include "frame/waiter.hpp"
#include "stat/counters.hpp"

#include <algorithm>

namespace chainpmu::cli::profiling {
namespace {

constexpr std::chrono::milliseconds drain_interval{50};

sampler open_sampler(const recording_plan& plan, const options& options, recorded& result)
{
    try {
        return sampler(plan.event.empty() ? "cycles" : plan.event, plan.how, options);
    } catch (const refusal& error) {
        if (!plan.event.empty()) {
            throw;
        }
        sampler by_time("cpu-clock", plan.how, options);
        result.notes.push_back("time was sampled in place of cycles: " + message_of(error));
        return by_time;
    }
}

clock::time_point time_of(const record& each)
{
    return std::visit([](const auto& typed) { return typed.time; }, each);
}

// Buffers are emptied one after another, so a sample may arrive before the mapping that it is in.
// What is newer than `complete_until` waits in `pending` for the next call.
void collect(sampler& source, clock::time_point complete_until, std::vector<record>& pending,
             stack_collector& collected)
{
    const auto waiting = std::ssize(pending);
    for (record& each : source.drain()) {
        pending.push_back(std::move(each));
    }
    std::inplace_merge(
        pending.begin(), pending.begin() + waiting, pending.end(),
        [](const record& one, const record& other) { return time_of(one) < time_of(other); });

    auto next = pending.begin();
    for (; next != pending.end() && time_of(*next) < complete_until; ++next) {
        collected.add(*next);
    }
    pending.erase(pending.begin(), next);
}

} // namespace

recorded take_samples(const recording_plan& plan)
{
    const bool is_attached = plan.process != 0;
    waiter ending(is_attached ? std::vector{plan.process} : std::vector<pid_t>{}, false);
    std::optional<child_process> program;
    child_process* child =
        plan.program.empty() ? nullptr : &program.emplace(plan.program, plan.output);

    recorded result;
    const options whom{.target = target::process(is_attached ? plan.process : program->pid()),
                       .children = true,
                       .kernel = stat::may_count_kernel(),
                       .start_on_exec = !is_attached};
    sampler source = open_sampler(plan, whom, result);
    result.event = source.event().name();
    if (!whom.kernel) {
        result.notes.emplace_back(
            "only user mode was sampled, as this user may not sample the kernel");
    }
    if (is_attached) {
        source.start();
        result.collected.adopt(plan.process);
    }
    if (child != nullptr) {
        child->release();
    }

    const clock::time_point end =
        plan.timeout.count() > 0 ? clock::now() + plan.timeout : clock::time_point::max();
    std::vector<record> pending;
    while (clock::now() < end &&
           ending.wait(child, std::min(end, clock::now() + drain_interval)) != news::end) {
        collect(source, clock::now(), pending, result.collected);
    }
    source.stop();
    collect(source, clock::time_point::max(), pending, result.collected);

    result.lost = source.lost();
    result.signal = ending.signal();
    const std::optional<int> status = child != nullptr ? child->try_wait() : std::nullopt;
    result.status =
        status.value_or(result.signal != 0 ? exit_after_signal(result.signal) : exit_success);
    return result;
}

} // namespace chainpmu::cli::profiling
