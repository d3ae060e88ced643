// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

#include <random>
#include <set>

namespace {

// A GIC of 128 lines beside a PMU whose cycle counter is armed.
class Search : public testing::Test {
protected:
    Search() { chainpmu_overflow_test_begin(); }

    unsigned search(u32 counter = cycle_counter) { return chainpmu_search(counter, read, this, 4); }

    owned_pmu pmu{model::cortex_a53};
    std::set<unsigned> wired_to_pmu;
    std::set<unsigned> stuck;
    std::set<unsigned> busy;

private:
    static u32 read(void* self, unsigned word)
    {
        auto& gic = *static_cast<Search*>(self);
        u32 pending = 0;
        for (unsigned bit = 0; bit < 32; ++bit) {
            const unsigned line = 32 * word + bit;
            const bool is_high = (gic.wired_to_pmu.contains(line) && gic.pmu.interrupting()) ||
                                 gic.stuck.contains(line) ||
                                 (gic.busy.contains(line) && gic.random_() % 2 == 0);
            pending |= is_high ? 1U << bit : 0;
        }
        return pending;
    }

    std::mt19937 random_{1};
};

TEST_F(Search, FindsTheLineAmongBusyAndStuckOnes)
{
    stuck = {22, 99};
    busy = {24, 27, 30, 33, 96, 101};
    for (const unsigned line : {16U, 23U, 31U, 32U, 100U, 127U}) {
        wired_to_pmu = {line};
        EXPECT_EQ(search(), line);
    }
}

TEST_F(Search, TakesNoOtherDevicesLineForIt)
{
    stuck = {23};
    busy = {24, 27, 30, 33, 96, 101};
    for (int round = 0; round < 100; ++round) {
        EXPECT_EQ(search(), 0U);
    }
}

TEST_F(Search, DoesNotChooseBetweenTwo)
{
    wired_to_pmu = {23, 24};
    EXPECT_EQ(search(), 0U);
    wired_to_pmu = {23, 100};
    EXPECT_EQ(search(), 0U);
}

// As beside a driver whose interrupt never came.
TEST_F(Search, SeesPastAnotherCountersFlagAndLeavesItSet)
{
    wired_to_pmu = {23};
    port_write_pmintenset(0b1);
    port_write_pmovsset(0b1);

    EXPECT_EQ(search(), 23U);
    EXPECT_EQ(pmu.interrupts_enabled(), cycle_counter | 0b1);
    EXPECT_EQ(pmu.overflowed(), cycle_counter | 0b1);
}

TEST_F(Search, FindsNothingIfAHypervisorIgnoresTheFlag)
{
    wired_to_pmu = {23};
    pmu.ignore_forced_overflows();
    EXPECT_EQ(search(), 0U);
}

} // namespace
