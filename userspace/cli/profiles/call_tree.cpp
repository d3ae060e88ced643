// SPDX-License-Identifier: MIT
#include "call_tree.hpp"

#include <algorithm>
#include <utility>

namespace chainpmu::cli::profiles {

std::vector<std::uint64_t> call_tree::totals() const
{
    std::vector<std::uint64_t> sums(nodes_.size());
    for (std::size_t index = nodes_.size() - 1; index > 0; --index) {
        sums[index] += nodes_[index].weight;
        sums[nodes_[index].parent] += sums[index];
    }
    sums[0] += nodes_[0].weight;
    return sums;
}

std::uint32_t call_tree::child_of(std::uint32_t parent, label_id label)
{
    const auto [entry, is_new] = children_.try_emplace(std::uint64_t{parent} << 32 | label,
                                                       static_cast<std::uint32_t>(nodes_.size()));
    if (is_new) {
        nodes_.push_back({parent, label, 0});
    }
    return entry->second;
}

void call_tree::add(std::span<const label_id> stack, std::uint64_t weight)
{
    std::uint32_t reached = 0;
    for (const label_id each : stack) {
        reached = child_of(reached, each);
    }
    add_weight(reached, weight);
}

void call_tree::prune()
{
    const std::vector<std::uint64_t> sums = totals();
    std::vector<std::uint64_t> ranked = sums;
    const auto middle = ranked.begin() + std::ssize(ranked) / 2;
    std::nth_element(ranked.begin(), middle, ranked.end());

    const std::vector<node> old = std::exchange(nodes_, {nodes_.front()});
    children_.clear();
    // For each old node, itself or its nearest caller among the new ones.
    std::vector<std::uint32_t> heirs(old.size());
    for (std::size_t index = 1; index < old.size(); ++index) {
        const std::uint32_t caller = heirs[old[index].parent];
        heirs[index] = sums[index] > *middle ? child_of(caller, old[index].label) : caller;
        add_weight(heirs[index], old[index].weight);
    }
}

} // namespace chainpmu::cli::profiles
