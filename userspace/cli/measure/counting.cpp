// SPDX-License-Identifier: MIT
#include "counting.hpp"

#include "support/sysfs.hpp"

#include <algorithm>

namespace chainpmu::cli::measure {

std::vector<detail::event_group> parse_event_lists(const std::vector<std::string>& lists)
{
    std::vector<detail::event_group> groups;
    for (const std::string& list : lists) {
        const std::vector<detail::event_group> some = detail::parse_event_list(list);
        groups.insert(groups.end(), some.begin(), some.end());
    }
    return groups;
}

event_source everywhere(const std::vector<detail::event_group>& groups)
{
    std::vector<labelled_group> all;
    all.reserve(groups.size());
    for (const detail::event_group& each : groups) {
        all.push_back({each});
    }
    return [all](const part&) { return all; };
}

counting::counting(const event_source& source, const scope& scope, pid_t program,
                   const options& options, journal& journal)
    : scope_(scope), journal_(journal)
{
    const std::vector<part> parts = scope.parts(program);
    if (parts.empty() || parts.front().targets.empty()) {
        throw std::runtime_error(scope.cpus.empty()
                                     ? scope.subject() + " has exited: choose another"
                                     : "none of those CPUs is online any more: choose others");
    }

    // The driver is chosen once, or the first part's events would seem to crowd the second's.
    detail::resolver resolver;
    std::vector<detail::event_spec> events;
    for (const detail::event_group& group : source(parts.front())) {
        for (const detail::event_spec& parsed : group.events) {
            events.push_back(resolver.settle(parsed));
        }
    }
    resolver.avoid_crowding(events, {.target = parts.front().targets.front()});

    for (const part& each : parts) {
        try {
            parts_.emplace_back(resolver, source(each), each, options, journal);
        } catch (const std::system_error& error) {
            // One of a process's threads has exited since they were listed.
            if (error.code().value() != ESRCH || scope.division != division::by_thread ||
                (parts_.empty() && &each == &parts.back())) {
                throw;
            }
        }
    }
}

void counting::start()
{
    std::for_each(parts_.begin(), parts_.end(), std::mem_fn(&counters::start));
}

void counting::stop()
{
    follow_cpus();
    std::for_each(parts_.begin(), parts_.end(), std::mem_fn(&counters::stop));
}

void counting::follow_cpus()
{
    if (!scope_.follows_cpus()) {
        return;
    }

    const std::set<int> online = scope_.online_cpus();
    for (counters& each : parts_) {
        each.follow_cpus(online);
    }
    for (const int cpu : online) {
        if (std::none_of(parts_.begin(), parts_.end(),
                         [&](const counters& each) { return each.covers(cpu); })) {
            unplaced_cpus_.insert(cpu);
        }
    }
}

std::vector<reading> counting::take()
{
    std::vector<reading> readings;
    for (counters& each : parts_) {
        const std::vector<reading> some = each.take();
        readings.insert(readings.end(), some.begin(), some.end());
    }
    if (!unplaced_cpus_.empty()) {
        add_once(journal_.notes,
                 {note::kind::caveat,
                  "nothing was counted on " + name_cpus(unplaced_cpus_) +
                      (scope_.division == division::none ? ", whose type of core was unknown"
                                                         : ", which was offline") +
                      " at the start: bring every CPU online first"});
    }
    return readings;
}

} // namespace chainpmu::cli::measure
