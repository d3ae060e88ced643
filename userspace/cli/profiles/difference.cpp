// SPDX-License-Identifier: MIT
#include "difference.hpp"

#include "frame/output.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

namespace chainpmu::cli::profiles {
namespace {

using label_index = std::map<std::pair<grouping, std::string>, label_id>;

// "cycles", from "cpu_cycles:u".
std::string bare_event(const std::string& event)
{
    std::string name = fold(event);
    if (const std::size_t colon = name.rfind(':');
        colon != std::string::npos &&
        name.find_first_not_of("ukhpgi", colon + 1) == std::string::npos) {
        name.resize(colon);
    }
    return name == "cpu_cycles" ? "cycles" : name;
}

// Without its weights, and without what differs between two runs of one program.
label as_shared(label own, bool is_one_program)
{
    own.self = own.total = 0;
    own.variance = 0;
    if (own.kind == grouping::thread || own.kind == grouping::process) {
        own.name = own.full_name = own.owner;
        own.id = 0;
    } else if (own.kind == grouping::program && is_one_program) {
        own.name = own.full_name = "all";
    }
    return own;
}

// Returns the shared ID of each of the profile's labels.
std::vector<label_id> merge_labels(const profile& side, bool is_one_program, label_index& index,
                                   std::vector<label>& shared)
{
    std::vector<label_id> ids;
    ids.reserve(side.labels.size());
    for (const label& each : side.labels) {
        label next = as_shared(each, is_one_program);
        // These two full names hold paths.
        const bool has_path = each.kind == grouping::line || each.kind == grouping::file;
        const auto [entry, is_new] =
            index.try_emplace({each.kind, has_path ? next.name : next.full_name},
                              static_cast<label_id>(shared.size()));
        if (is_new) {
            shared.push_back(std::move(next));
        }
        ids.push_back(entry->second);
    }
    return ids;
}

std::vector<label> with_weights(std::vector<label> shared, const profile& side,
                                const std::vector<label_id>& ids)
{
    for (std::size_t index = 0; index < ids.size(); ++index) {
        label& sum = shared[ids[index]];
        sum.self += side.labels[index].self;
        sum.total = std::min(sum.total + side.labels[index].total, side.weight);
        sum.variance += side.labels[index].variance;
    }
    return shared;
}

// Returns the weights that the profile gives to the nodes of `into`, as far as those go by now.
std::vector<std::uint64_t> merge_tree(const profile& side, const std::vector<label_id>& ids,
                                      call_tree& into)
{
    const std::vector<call_tree::node>& nodes = side.tree.nodes();
    std::vector<std::uint32_t> places(nodes.size());
    std::vector<std::uint64_t> weights;
    for (std::size_t index = 1; index < nodes.size(); ++index) {
        places[index] = into.child_of(places[nodes[index].parent], ids[nodes[index].label]);
        weights.resize(into.nodes().size());
        weights[places[index]] += nodes[index].weight;
    }
    return weights;
}

} // namespace

difference::difference(const profile& old_profile, const profile& new_profile)
    : before(old_profile), after(new_profile)
{
    if (bare_event(before.event) != bare_event(after.event)) {
        throw std::runtime_error("the old recording is of " + in_quotes(before.event) +
                                 " and the new one of " + in_quotes(after.event) +
                                 ": record both with the same -e");
    }
    const bool is_one_program = !before.is_of_cpus || !after.is_of_cpus;
    label_index index;
    std::vector<label> shared;
    const std::vector<label_id> new_ids = merge_labels(after, is_one_program, index, shared);
    const std::vector<label_id> old_ids = merge_labels(before, is_one_program, index, shared);
    old_labels = with_weights(shared, before, old_ids);
    new_labels = with_weights(shared, after, new_ids);

    old_weights = merge_tree(before, old_ids, tree);
    const std::vector<std::uint64_t> new_weights = merge_tree(after, new_ids, tree);
    for (std::uint32_t node = 0; node < new_weights.size(); ++node) {
        tree.add_weight(node, new_weights[node]);
    }
    old_weights.resize(tree.nodes().size());
}

double difference::row::change() const
{
    return static_cast<double>(after->self) - static_cast<double>(before->self);
}

bool difference::row::is_within_noise() const
{
    return std::abs(change()) <= 2 * std::sqrt(before->variance + after->variance);
}

std::vector<difference::row> difference::rows() const
{
    std::vector<row> ranked;
    for (std::size_t index = 0; index < new_labels.size(); ++index) {
        if (new_labels[index].kind == after.by &&
            (old_labels[index].self > 0 || new_labels[index].self > 0)) {
            ranked.push_back({&old_labels[index], &new_labels[index]});
        }
    }
    std::sort(ranked.begin(), ranked.end(), [](const row& one, const row& other) {
        return std::pair(-std::abs(one.change()), one.after) <
               std::pair(-std::abs(other.change()), other.after);
    });
    return ranked;
}

std::string change_text(std::uint64_t before, std::uint64_t after)
{
    return after >= before ? '+' + with_commas(after - before) : '-' + with_commas(before - after);
}

} // namespace chainpmu::cli::profiles
