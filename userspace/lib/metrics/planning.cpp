// SPDX-License-Identifier: MIT
#include "planning.hpp"

#include "resolve/generic.hpp"

#include <algorithm>

namespace chainpmu::detail::metrics {
namespace {

event_names united(event_names group, const event_names& more)
{
    for (const std::string& name : more) {
        if (std::count(group.begin(), group.end(), name) == 0) {
            group.push_back(name);
        }
    }
    return group;
}

} // namespace

std::size_t counters_needed(const event_names& events)
{
    return static_cast<std::size_t>(std::count_if(events.begin(), events.end(), [](auto& name) {
        return name != "cycles" && !is_software({.name = name});
    }));
}

std::vector<event_names> plan_groups(std::span<const metric> metrics, std::size_t counters)
{
    std::vector<event_names> wanted;
    for (const metric& each : metrics) {
        if (each.obstacle.empty() && !each.events.empty()) {
            wanted.push_back(each.events);
        }
    }
    std::stable_sort(wanted.begin(), wanted.end(), [](const auto& one, const auto& other) {
        return counters_needed(one) > counters_needed(other);
    });

    // Largest first, each into the group that it adds least to.
    std::vector<event_names> groups;
    for (const event_names& events : wanted) {
        event_names* best = nullptr;
        std::size_t least_added = SIZE_MAX;
        for (event_names& group : groups) {
            const std::size_t needed = counters_needed(united(group, events));
            const std::size_t added = needed - counters_needed(group);
            if (needed <= counters && added < least_added) {
                best = &group;
                least_added = added;
            }
        }
        if (best != nullptr) {
            *best = united(*best, events);
        } else {
            groups.push_back(events);
        }
    }
    return groups;
}

} // namespace chainpmu::detail::metrics
