// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

namespace {

constexpr u32 all_six = 0x3f;
constexpr u32 lower_three = 0x07;

TEST(Loan, LowestCountersSkipGapsAndStopAtTheEnd)
{
    EXPECT_EQ(chainpmu_lowest_counters(0x3c, 0), 0U);
    EXPECT_EQ(chainpmu_lowest_counters(0x35, 2), 0x05U);
    EXPECT_EQ(chainpmu_lowest_counters(0x3c, ~0U), 0x3cU);
}

TEST(Loan, WhoDoesNotWaitKeepsOnlyWhatItUses)
{
    EXPECT_EQ(chainpmu_next_loan(all_six, 0, 0x1, false), 0U);
    EXPECT_EQ(chainpmu_next_loan(all_six, lower_three, 0x1, false), 0x1U);
    EXPECT_EQ(chainpmu_next_loan(all_six, lower_three, 0, false), 0U);
}

TEST(Loan, WhoCountsWithHalfGetsNoMore)
{
    EXPECT_EQ(chainpmu_next_loan(all_six, 0, 0, true), lower_three);
    EXPECT_EQ(chainpmu_next_loan(all_six, lower_three, lower_three, true), lower_three);
}

TEST(Loan, AGroupThatNeverFitsCannotStarveUs)
{
    std::vector<u32> turns{0};
    while (turns.size() < 5) {
        turns.push_back(chainpmu_next_loan(all_six, turns.back(), 0, true));
    }
    EXPECT_EQ(turns, (std::vector<u32>{0, lower_three, all_six, 0, lower_three}));
    EXPECT_EQ(chainpmu_next_loan(0x1, 0x1, 0, true), 0U);
}

} // namespace
