// SPDX-License-Identifier: MIT
#include "lookups.hpp"

#include "support/error.hpp"

namespace chainpmu::cli::measure {
namespace {

const auto& remembered(auto& answers, const detail::event_spec& event, auto ask)
{
    const auto known = answers.find(event.text);
    return (known != answers.end() ? known : answers.emplace(event.text, ask()).first)->second;
}

} // namespace

const std::optional<detail::event_unit>& lookups::unit_of(const detail::event_spec& event)
{
    return remembered(units_, event, [&] { return resolver.unit_of(event); });
}

const std::string& lookups::caveat(const detail::event_spec& event)
{
    return remembered(caveats_, event, [&] { return resolver.caveat(event); });
}

const std::set<int>& lookups::uncounted_cpus(const detail::event_spec& event)
{
    return remembered(uncounted_cpus_, event, [&] { return resolver.uncounted_cpus(event); });
}

event_set lookups::open(std::vector<detail::event_spec> events, const options& options,
                        const std::set<int>& only_cpus, std::optional<int> cgroup)
{
    if (options.target.what != target::kind::thread) {
        return event_set(
            detail::open_plan(resolver, std::move(events), options, only_cpus, cgroup));
    }

    std::string texts;
    for (const detail::event_spec& each : events) {
        texts += each.text + ',';
    }
    thread_plan& known =
        thread_plans_[{texts, only_cpus, options.multiplex, options.start_on_exec}];
    try {
        if (!known.plan && !known.refusal) {
            known.plan.emplace(resolver, std::move(events), options, only_cpus);
        }
    } catch (const refusal&) {
        known.refusal = std::current_exception();
    }
    if (known.refusal) {
        std::rethrow_exception(known.refusal);
    }
    known.plan->move_to_thread(options.target.id);
    return event_set(*known.plan);
}

} // namespace chainpmu::cli::measure
