// SPDX-License-Identifier: MIT
#include "recorder.hpp"

#include "support/error.hpp"

#include <algorithm>

namespace chainpmu::cli::recorder {
namespace {

measure::sample_source open_planned(const recording_plan& plan, const target& whom,
                                    recorded& result)
{
    const auto open = [&](const std::string& event) {
        return measure::open_source(event, plan.how, whom, plan.process == 0);
    };
    try {
        return open(plan.event.empty() ? "cycles" : plan.event);
    } catch (const refusal& error) {
        // A user who may not sample cycles may not sample time either.
        if (!plan.event.empty() || is_denial(error)) {
            throw;
        }
        result.notes.push_back("time was sampled in place of cycles: " + message_of(error));
        return open("cpu-clock");
    }
}

clock::time_point time_of(const chainpmu::record& each)
{
    return std::visit([](const auto& typed) { return typed.time; }, each);
}

// Buffers are emptied one after another, so a sample may arrive before the mapping that it is in.
// What is newer than `complete_until` waits in `pending` for the next call.
void collect(sampler& source, clock::time_point complete_until,
             std::vector<chainpmu::record>& pending, stack_collector& collected)
{
    const auto waiting = std::ssize(pending);
    for (chainpmu::record& each : source.drain()) {
        pending.push_back(std::move(each));
    }
    std::inplace_merge(pending.begin(), pending.begin() + waiting, pending.end(),
                       [](const chainpmu::record& one, const chainpmu::record& other) {
                           return time_of(one) < time_of(other);
                       });

    auto next = pending.begin();
    for (; next != pending.end() && time_of(*next) < complete_until; ++next) {
        collected.add(*next);
    }
    pending.erase(pending.begin(), next);
}

} // namespace

recorded take_samples(const recording_plan& plan, supervisor& program)
{
    const bool is_attached = plan.process != 0;
    const pid_t child = program.prepare(plan.program, plan.output);

    recorded result;
    auto [source, drain_interval, has_kernel] =
        open_planned(plan, target::process(is_attached ? plan.process : child), result);
    result.event = source.event().name();
    if (!has_kernel) {
        result.notes.emplace_back(
            "only user mode was sampled, as this user may not sample the kernel");
    }
    if (is_attached) {
        source.start();
        result.collected.adopt(plan.process);
    }
    program.release();

    const clock::time_point end = plan.timeout.count() > 0 ? clock::now() + plan.timeout : never;
    std::vector<chainpmu::record> pending;
    while (clock::now() < end &&
           program.wait(std::min(end, clock::now() + drain_interval)) != news::end) {
        collect(source, clock::now(), pending, result.collected);
    }
    source.stop();
    collect(source, never, pending, result.collected);

    result.lost = source.lost();
    program.finish();
    return result;
}

} // namespace chainpmu::cli::recorder
