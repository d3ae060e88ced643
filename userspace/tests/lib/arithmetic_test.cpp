// SPDX-License-Identifier: MIT
#include "counting/arithmetic.hpp"
#include "counting/overhead.hpp"

#include <gtest/gtest.h>

namespace {

using namespace chainpmu::detail;
using namespace std::chrono_literals;
using chainpmu::count;

std::string text(const count& value)
{
    return (std::ostringstream() << value).str();
}

TEST(Count, NeverRanIsNotZero)
{
    const count never = to_count({0, 100, 0}, true);
    EXPECT_EQ(never, (count{std::nullopt, 100ns, 0ns}));
    EXPECT_EQ(never.scaled(), std::nullopt);
    EXPECT_EQ(never.coverage(), 0);
    EXPECT_EQ(text(never), "not counted");

    EXPECT_EQ(to_count({0, 100, 100}, true).value, 0U);
}

TEST(Count, AnInstantHasAValueOnlyIfTheEventHasRun)
{
    EXPECT_EQ(to_count({0, 0, 0}, true).value, 0U);
    EXPECT_EQ(to_count({0, 0, 0}, true).coverage(), 1);
    EXPECT_EQ(to_count({0, 0, 0}, false).value, std::nullopt);
}

TEST(Count, ScalingIsExplicitAndCannotOverflow)
{
    const count quarter{1000, 400ns, 100ns};
    EXPECT_EQ(quarter.coverage(), 0.25);
    EXPECT_EQ(quarter.scaled(), 4000U);
    EXPECT_EQ(text(quarter), "1000 (25.0% coverage)");

    constexpr std::uint64_t huge = ~std::uint64_t{0};
    EXPECT_EQ((count{huge - 1, 5ns, 5ns}).scaled(), huge - 1);
    EXPECT_EQ((count{huge / 2, 9ns, 1ns}).scaled(), huge);
    EXPECT_EQ(text({7, 100000ns, 99999ns}), "7 (99.9% coverage)");
}

TEST(Count, ClustersAddUpToFullCoverage)
{
    totals task{};
    add_cluster(task, {300, 1'000'000, 300'000});
    add_cluster(task, {900, 1'000'050, 700'000});
    EXPECT_EQ(to_count(task, true, 100), (count{1200, 1ms, 1ms}));

    totals process = task;
    add_task(process, {0, 1'000'000, 0});
    EXPECT_NEAR(to_count(process, true, 100).coverage(), 0.5, 0.001);
}

TEST(Overhead, IsTheLeastCompleteCountAndNeverMakesANegative)
{
    int round = 0;
    const std::vector<count> least = least_of_many(2, [&](std::span<count> counts) {
        ++round;
        counts[0] = round == 3 ? count{1, 9ns, 1ns} : count{round == 5 ? 20U : 50U, 9ns, 9ns};
        counts[1] = {std::nullopt, 9ns, 0ns};
    });
    EXPECT_EQ(least[0].value, 20U);
    EXPECT_EQ(least[1].value, std::nullopt);

    std::vector<count> counts{{.value = 15}, {.value = 15}};
    subtract(counts, least);
    EXPECT_EQ(counts[0].value, 0U);
    EXPECT_EQ(counts[1].value, 15U);
}

} // namespace
