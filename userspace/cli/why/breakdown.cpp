// SPDX-License-Identifier: MIT
#include "breakdown.hpp"

#include <algorithm>

namespace chainpmu::cli::why {
namespace {

bool can_count(const metrics::metric_table& table, const layout& layout)
{
    const metrics::metric* key = table.find(layout.key);
    return key != nullptr && key->obstacle.empty();
}

// A formula that takes one share as the rest of the others names their events, and none of its own.
std::string event_behind(const metrics::metric& metric, const share_rule& rule)
{
    for (const std::string_view event : rule.topic.events) {
        if (std::count(metric.events.begin(), metric.events.end(), event) > 0) {
            return std::string(event);
        }
    }
    return event_measured_by(metric);
}

// From the first of the rule's metrics that has a value. Empty if the core has none of them.
std::optional<share> share_by(const share_rule& rule, const metrics::metric_table& table,
                              const metrics::counts& counts)
{
    std::optional<share> found;
    for (const std::string_view name : rule.metrics) {
        const metrics::metric* metric = table.find(name);
        if (metric == nullptr || (found && found->metric.value)) {
            continue;
        }
        found = {&rule, metrics::evaluate(*metric, counts), event_behind(*metric, rule)};
        // HiSilicon's are fractions.
        if (found->metric.value && found->metric.unit.empty()) {
            *found->metric.value *= 100;
        }
    }
    return found;
}

share rest_of(const share& parent, const share& part, const share_rule& rule)
{
    metric_value rest = parent.metric;
    rest.name = rule.metrics.front();
    rest.value = std::max(*parent.metric.value - *part.metric.value, 0.0);
    rest.coverage = std::min(rest.coverage, part.metric.coverage);
    return {&rule, rest, parent.event};
}

std::vector<share> shares_in(const layout& layout, const metrics::metric_table& table,
                             const metrics::counts& counts)
{
    std::vector<share> shares;
    for (const share_rule& rule : layout.shares) {
        if (rule.is_rest) {
            // An event that the core lacks reads 0, which would leave everything to the rest.
            if (shares.size() >= 2 && shares.back().rule + 1 == &rule) {
                const share& parent = shares[shares.size() - 2];
                if (parent.metric.value && shares.back().metric.value > 0) {
                    shares.push_back(rest_of(parent, shares.back(), rule));
                } else {
                    shares.pop_back();
                }
            }
            continue;
        }
        const bool is_divided = rule.depth > 0 && !shares.empty() && shares.back().rule->is_rest;
        const std::optional<share> next = share_by(rule, table, counts);
        if (next && !is_divided && (next->metric.value || rule.depth == 0)) {
            shares.push_back(*next);
        }
    }
    return shares;
}

// From 0 to 1: how many of the top level's losses have a value.
double completeness_of(const std::vector<share>& shares)
{
    double losses = 0;
    double known = 0;
    for (const auto& [rule, metric, event] : shares) {
        if (rule->depth == 0 && rule->is_loss()) {
            ++losses;
            known += metric.value ? 1 : 0;
        }
    }
    return losses > 0 ? known / losses : 0;
}

// An emulator or a hypervisor may accept an event and never count it.
bool are_stalls_silent(const std::vector<share>& shares, const metrics::metric_table& table,
                       const metrics::counts& counts)
{
    std::set<std::string> stalls;
    for (const auto& [rule, metric, event] : shares) {
        if (metric.value && rule->is_loss() && !rule->is_rest) {
            const std::vector<std::string>& events = table.find(metric.name)->events;
            stalls.insert(events.begin(), events.end());
        }
    }
    stalls.erase("cycles");
    return std::all_of(counts.groups.begin(), counts.groups.end(), [&](const auto& group) {
        return std::none_of(group.begin(), group.end(), [&](const metrics::event_count& each) {
            return each.value > 0U && stalls.contains(each.event);
        });
    });
}

} // namespace

std::string event_measured_by(const metrics::metric& metric)
{
    std::vector<std::string> events = metric.events;
    std::erase(events, "cycles");
    if (events.size() > 1) {
        std::erase(events, "inst_retired");
    }
    return events.size() == 1 ? events.front() : "cycles";
}

breakdown break_down(const metrics::metric_table& table, const metrics::counts& counts)
{
    breakdown best;
    double best_completeness = -1;
    for (const layout& each : layouts()) {
        if (table.find(each.key) == nullptr) {
            continue;
        }
        std::vector<share> shares = shares_in(each, table, counts);
        if (const double completeness = completeness_of(shares); completeness > best_completeness) {
            best = {&each, std::move(shares)};
            best_completeness = completeness;
        }
    }

    if (best.layout == nullptr) {
        return best;
    }
    if (best_completeness == 0) {
        const std::string& objection = table.find(best.layout->key)->obstacle;
        best.obstacle = objection.empty() ? "its stall events were not counted" : objection;
    } else if (are_stalls_silent(best.shares, table, counts)) {
        best.is_silent = true;
        best.obstacle = "every stall event read 0, as on an emulator that lacks them";
        for (share& each : best.shares) {
            each.metric = {
                .name = each.metric.name, .unit = each.metric.unit, .note = best.obstacle};
        }
    }
    return best;
}

std::vector<metrics::metric> metrics_to_count(const metrics::metric_table& table)
{
    std::vector<metrics::metric> wanted;
    const auto want = [&](std::string_view name) {
        if (const metrics::metric* metric = table.find(name)) {
            wanted.push_back(*metric);
        }
    };

    // A layout that cannot be counted, as without the number of slots, gives way to the next.
    const auto first = std::find_if(layouts().begin(), layouts().end(),
                                    [&](const layout& each) { return can_count(table, each); });
    if (first != layouts().end()) {
        for (const share_rule& rule : first->shares) {
            std::for_each(rule.metrics.begin(), rule.metrics.end(), want);
        }
    }
    want("ipc");
    for (const clue& each : clues()) {
        want(each.metric);
    }
    return wanted;
}

} // namespace chainpmu::cli::why
