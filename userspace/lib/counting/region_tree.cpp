// SPDX-License-Identifier: MIT
#include "region_tree.hpp"

#include "arithmetic.hpp"

namespace chainpmu::detail {

void region_tree::results::add(const results& other)
{
    passes += other.passes;
    totals.resize(other.totals.size());
    self.resize(other.self.size());
    for (std::size_t event = 0; event < totals.size(); ++event) {
        totals[event].add(other.totals[event]);
        self[event] += other.self[event];
    }
}

std::vector<statistics> region_tree::results::summarize(const std::vector<event>& events) const
{
    std::vector<statistics> all;
    all.reserve(events.size());
    for (std::size_t index = 0; index < events.size(); ++index) {
        all.push_back(totals[index].summarize(events[index].name()));
    }
    return all;
}

region_tree::node region_tree::append(node outer, std::string_view name)
{
    nodes_.push_back(
        {std::string(name),
         outer,
         nodes_[outer].depth + 1,
         {},
         {0, std::vector<distribution>(events_), std::vector<std::uint64_t>(events_)}});
    return nodes_.size() - 1;
}

region_tree::node region_tree::find_or_append(node outer, std::string_view name)
{
    if (const auto found = nodes_[outer].inner.find(name); found != nodes_[outer].inner.end()) {
        return found->second;
    }
    const node added = append(outer, name);
    nodes_[outer].inner.emplace(name, added);
    return added;
}

region_tree::node region_tree::enter(node outer, std::string_view name)
{
    const region& around = nodes_[outer];
    if (const auto found = around.inner.find(name); found != around.inner.end()) {
        return found->second;
    }

    const bool is_elided = elided_ != root && around.outer == elided_;
    if (outer == root ||
        (!is_elided && around.depth < longest_path && nodes_.size() <= most_paths)) {
        return find_or_append(outer, name);
    }
    if (elided_ == root) {
        elided_ = append(root, "...");
    }
    return find_or_append(elided_, name);
}

void region_tree::add_pass(node region, std::span<const count> counts,
                           std::span<const std::uint64_t> inner)
{
    results& counted = nodes_[region].counted;

    ++counted.passes;
    for (std::size_t event = 0; event < counts.size(); ++event) {
        if (counts[event].coverage() == 1) {
            const std::uint64_t value = counts[event].value.value_or(0);
            counted.totals[event].add(value);
            counted.self[event] += excess(value, inner[event]);
        }
    }
}

void region_tree::add(const region_tree& other)
{
    std::vector<node> ours(other.nodes_.size(), root);
    for (node theirs = root + 1; theirs < other.nodes_.size(); ++theirs) {
        const region& next = other.nodes_[theirs];
        if (theirs == other.elided_) {
            elided_ = elided_ == root ? append(root, next.name) : elided_;
            ours[theirs] = elided_;
            continue;
        }
        const node outer = ours[next.outer];
        ours[theirs] =
            outer == elided_ ? find_or_append(outer, next.name) : enter(outer, next.name);
        nodes_[ours[theirs]].counted.add(next.counted);
    }
}

std::vector<region_report> region_tree::by_name(const std::vector<event>& events,
                                                pid_t thread) const
{
    std::vector<std::string_view> names;
    std::map<std::string_view, results> sums;
    for (node each = root + 1; each < nodes_.size(); ++each) {
        if (each == elided_) {
            continue;
        }
        const auto [sum, is_new] = sums.try_emplace(nodes_[each].name);
        sum->second.add(nodes_[each].counted);
        if (is_new) {
            names.push_back(sum->first);
        }
    }

    std::vector<region_report> reports;
    reports.reserve(names.size());
    for (const std::string_view name : names) {
        const results& sum = sums.at(name);
        reports.push_back({std::string(name), thread, sum.passes, sum.summarize(events)});
    }
    return reports;
}

std::vector<path_report> region_tree::by_path(const std::vector<event>& events, pid_t thread) const
{
    // In this order of their nodes, each region comes just before those inside it.
    std::map<std::vector<node>, path_report> ordered;
    for (node each = root + 1; each < nodes_.size(); ++each) {
        const results& counted = nodes_[each].counted;
        std::vector<node> path;
        path_report report{{}, thread, counted.passes, counted.summarize(events), counted.self};

        for (node step = each; step != root; step = nodes_[step].outer) {
            path.insert(path.begin(), step);
            report.path.insert(report.path.begin(), nodes_[step].name);
        }
        if (each != elided_) {
            ordered.emplace(std::move(path), std::move(report));
        }
    }

    std::vector<path_report> reports;
    reports.reserve(ordered.size());
    for (auto& [path, report] : ordered) {
        reports.push_back(std::move(report));
    }
    return reports;
}

} // namespace chainpmu::detail
