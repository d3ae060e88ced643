// SPDX-License-Identifier: MIT
#include "counting/region_tree.hpp"
#include "support/text.hpp"

#include <gtest/gtest.h>

namespace {

using chainpmu::detail::region_tree;

region_tree::node add_pass(region_tree& tree, region_tree::node outer, std::string_view name,
                           std::uint64_t total, std::uint64_t inner = 0)
{
    const region_tree::node region = tree.enter(outer, name);
    const chainpmu::count count{total, std::chrono::seconds(1), std::chrono::seconds(1)};
    tree.add_pass(region, {&count, 1}, {&inner, 1});
    return region;
}

// "path passes total self" for each.
std::vector<std::string> outline(const region_tree& tree)
{
    std::vector<std::string> lines;
    for (const chainpmu::path_report& region : tree.by_path({"cycles"}, 1)) {
        lines.push_back(chainpmu::join(region.path, "/") + ' ' + std::to_string(region.passes) +
                        ' ' + std::to_string(region.events.at(0).total) + ' ' +
                        std::to_string(region.self.at(0)));
    }
    return lines;
}

TEST(RegionTree, OneNameInTwoPlacesIsTwoPathsAndOneRegion)
{
    region_tree tree(1);
    const region_tree::node get = add_pass(tree, region_tree::root, "get", 100, 30);
    add_pass(tree, add_pass(tree, region_tree::root, "put", 50, 5), "parse", 5);
    add_pass(tree, get, "parse", 30);

    EXPECT_EQ(outline(tree), (std::vector<std::string>{"get 1 100 70", "get/parse 1 30 30",
                                                       "put 1 50 45", "put/parse 1 5 5"}));
    const auto by_name = tree.by_name({"cycles"}, 1);
    ASSERT_EQ(by_name.size(), 3U);
    EXPECT_EQ(by_name[2].passes, 2U);
    EXPECT_EQ(by_name[2].events.at(0).total, 35U);
}

TEST(RegionTree, MergingMatchesPathsWhateverTheirOrder)
{
    region_tree first(1);
    region_tree second(1);
    add_pass(first, add_pass(first, region_tree::root, "a", 10, 4), "b", 4);
    add_pass(second, region_tree::root, "b", 1);
    add_pass(second, add_pass(second, region_tree::root, "a", 20, 6), "b", 6);

    first.add(second);
    EXPECT_EQ(outline(first), (std::vector<std::string>{"a 2 30 20", "a/b 2 10 10", "b 1 1 1"}));
}

TEST(RegionTree, DeepRecursionIsBoundedAndLosesNoPass)
{
    region_tree tree(1);
    region_tree::node outer = region_tree::root;
    for (int depth = 0; depth < 10'000; ++depth) {
        outer = add_pass(tree, outer, "f", 1);
    }
    region_tree merged(1);
    merged.add(tree);

    EXPECT_EQ(outline(merged).size(), region_tree::longest_path + 1);
    EXPECT_EQ(outline(merged).back(), ".../f 9936 9936 9936");
    EXPECT_EQ(merged.by_name({"cycles"}, 1).at(0).passes, 10'000U);
}

} // namespace
