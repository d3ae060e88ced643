// SPDX-License-Identifier: MIT
// The results of a profile's regions, by path.
#pragma once

#include "distribution.hpp"

#include <span>

namespace chainpmu::detail {

class region_tree {
public:
    using node = std::size_t;
    // Outside all regions.
    static constexpr node root = 0;

    static constexpr std::size_t most_paths = 4096;
    static constexpr std::size_t longest_path = 64;

    explicit region_tree(std::size_t events) : events_(events), nodes_(1) {}

    // Adds the region if it is new there.
    node enter(node outer, std::string_view name);

    // `inner` is what the regions inside it have counted. Without counts, it is only tallied.
    void add_pass(node region, std::span<const count> counts, std::span<const std::uint64_t> inner);
    void add(const region_tree& other);

    [[nodiscard]] std::vector<region_report> by_name(const std::vector<event>& events,
                                                     pid_t thread) const;
    [[nodiscard]] std::vector<path_report> by_path(const std::vector<event>& events,
                                                   pid_t thread) const;

private:
    struct results {
        void add(const results& other);
        [[nodiscard]] std::vector<statistics> summarize(const std::vector<event>& events) const;

        std::uint64_t passes = 0;
        std::vector<distribution> totals{};
        std::vector<std::uint64_t> self{};
    };

    // Each comes after its outer one.
    struct region {
        std::string name;
        node outer = root;
        std::size_t depth = 0;
        std::map<std::string, node, std::less<>> inner;
        results counted;
    };

    node append(node outer, std::string_view name);
    node find_or_append(node outer, std::string_view name);

    std::size_t events_;
    std::vector<region> nodes_;
    // Stands for the paths that are not kept apart, and is no region itself. `root` until it is
    // needed.
    node elided_ = root;
};

} // namespace chainpmu::detail
