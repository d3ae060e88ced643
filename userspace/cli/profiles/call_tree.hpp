// SPDX-License-Identifier: MIT
// Stacks that share their outer frames, with a weight for each, in bounded memory.
#pragma once

#include "symbols/number_map.hpp"

#include <span>
#include <vector>

namespace chainpmu::cli::profiles {

// An index of profile::labels.
using label_id = std::uint32_t;

class call_tree {
public:
    struct node {
        std::uint32_t parent;
        label_id label;
        // Of the stacks that end here.
        std::uint64_t weight;
    };

    // The first is the root, which has no label. Each comes after its parent.
    [[nodiscard]] const std::vector<node>& nodes() const noexcept { return nodes_; }
    // For each node, its weight with that of all above it.
    [[nodiscard]] std::vector<std::uint64_t> totals() const;

    // Finds the node, or adds it.
    std::uint32_t child_of(std::uint32_t parent, label_id label);
    void add_weight(std::uint32_t to, std::uint64_t weight) { nodes_[to].weight += weight; }
    // Outermost first.
    void add(std::span<const label_id> stack, std::uint64_t weight);

    [[nodiscard]] bool is_full() const noexcept { return nodes_.size() > 250'000; }
    // Takes out the lighter half of the nodes, whose weight goes to their callers.
    void prune();

private:
    std::vector<node> nodes_{{0, 0, 0}};
    symbols::number_map<std::uint32_t> children_;
};

} // namespace chainpmu::cli::profiles
