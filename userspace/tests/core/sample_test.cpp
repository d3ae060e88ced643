// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

#include <algorithm>
#include <tuple>

namespace {

// For an overflow after `left` events.
void reload(counted_event& event, s64 left)
{
    const u64 position = chainpmu_overflow_position(&event.slot, left);
    event.count += chainpmu_overflow_reload(&event.slot, event.position, position) - event.position;
    event.position = position;
}

struct way {
    model::core core;
    u32 event;
    bool is_long;
    chainpmu_way expected;
};

// For the tests' names, which would otherwise hold the padding.
std::ostream& operator<<(std::ostream& stream, const way& tested)
{
    return stream << "way " << tested.expected << " for event " << tested.event;
}

const auto ways = testing::Values(way{model::cortex_a53, cycles, false, CHAINPMU_NATIVE},
                                  way{model::cortex_a720, instructions, false, CHAINPMU_NATIVE},
                                  way{model::cortex_a53, instructions, true, CHAINPMU_CHAINED},
                                  way{model::cortex_a53, instructions, false, CHAINPMU_WIDENED});

class Overflow : public testing::TestWithParam<std::tuple<way, u64>> {};

TEST_P(Overflow, ComesOnTheEventThatEndsEachPeriod)
{
    const auto [tested, period] = GetParam();
    owned_pmu pmu(tested.core);
    counted_event event(make_request(tested.event, tested.is_long));
    chainpmu_pace pace{};
    u64 total = 0;

    event.start(pmu);
    ASSERT_EQ(event.slot.way, tested.expected);
    chainpmu_pace_set_period(&pace, period);
    reload(event, pace.events_left);
    port_write_pmintenset(chainpmu_slot_trigger(&event.slot));

    // Returns the weight of any sample.
    const auto run = [&, number = tested.event](u64 times) {
        pmu.occur(number, times);
        total += times;
        if (!pmu.interrupting()) {
            return u64{0};
        }
        chainpmu_overflow_take();
        chainpmu_pace_advance(&pace, event.read(), 0);
        chainpmu_pace_overflowed(&pace);
        const u64 weight = chainpmu_pace_weight(&pace, true);
        chainpmu_pace_reported(&pace, weight);
        reload(event, pace.events_left);
        return weight;
    };

    for (u64 sample = 1; sample <= 3; ++sample) {
        while (total < sample * period - 1) {
            ASSERT_EQ(run(std::min(wrap / 5, sample * period - 1 - total)), 0U);
        }
        ASSERT_EQ(run(1), period);
    }
    EXPECT_EQ(event.stop(pmu), 3 * period);
}

INSTANTIATE_TEST_SUITE_P(Ways, Overflow,
                         testing::Combine(ways, testing::Values(1, 1000, wrap / 2, wrap - 1, wrap,
                                                                wrap + 1, 5 * wrap + 12345)));

// A line that stayed high would never give another edge.
TEST(OverflowFlags, OneThatRisesInsideTheHandlerIsTakenToo)
{
    owned_pmu pmu(model::cortex_a53);
    u32 latecomer = 0b10;
    port_write_pmintenset(0b11);
    port_write_pmovsset(0b01);
    pmu.after_flags_read([&] { port_write_pmovsset(std::exchange(latecomer, 0)); });

    EXPECT_EQ(chainpmu_overflow_take(), 0b11U);
    EXPECT_FALSE(pmu.interrupting());
}

TEST(OverflowPosition, APairThatWillCarryTwiceStartsItsLowHalfAtOne)
{
    const chainpmu_slot pair{.counters = 3, .index = 0, .way = CHAINPMU_CHAINED};

    EXPECT_EQ(chainpmu_overflow_position(&pair, 3 * wrap + 7), 0xffff'fffd'0000'0001);
    EXPECT_EQ(chainpmu_overflow_position(&pair, wrap - 1), 0xffff'ffff'8000'0000);
    EXPECT_EQ(chainpmu_overflow_position(&pair, -5), 0xffff'ffff'ffff'ffff);
}

TEST(OverflowTest, RaisesTheInterruptAndLeavesNothingBehind)
{
    owned_pmu pmu(model::cortex_a53);
    pmu.preset_type(model::pmu::cycle_index, PMUV3_TYPE_NSH);

    const u64 filter = chainpmu_overflow_test_begin();
    EXPECT_FALSE(pmu.interrupting());
    EXPECT_EQ(chainpmu_overflow_armed(), cycle_counter);
    EXPECT_TRUE(chainpmu_overflow_force(cycle_counter));
    EXPECT_TRUE(pmu.interrupting());
    EXPECT_TRUE(chainpmu_overflow_is_raised(cycle_counter));
    chainpmu_overflow_test_end(filter);
    EXPECT_EQ(pmu.enabled() | pmu.interrupts_enabled() | pmu.overflowed(), 0U);
    EXPECT_EQ(pmu.type(model::pmu::cycle_index), PMUV3_TYPE_NSH);
}

TEST(OverflowTest, NoticesAHypervisorThatIgnoresIt)
{
    owned_pmu pmu(model::cortex_a53);

    pmu.ignore_forced_overflows();
    chainpmu_overflow_test_begin();
    EXPECT_FALSE(chainpmu_overflow_force(cycle_counter));
}

TEST(OverflowTest, NoticesAModuleThatToldNoDriver)
{
    const owned_pmu pmu(model::cortex_a53);
    EXPECT_FALSE(chainpmu_overflow_test_would_disturb(0));

    chainpmu_overflow_test_begin();
    EXPECT_FALSE(chainpmu_overflow_test_would_disturb(cycle_counter));
    EXPECT_TRUE(chainpmu_overflow_test_would_disturb(0));
    chainpmu_overflow_test_end(0);

    port_write_pmuserenr(PMUV3_USER_READS);
    EXPECT_FALSE(chainpmu_overflow_test_would_disturb(0));
}

TEST(OverflowTest, LeavesAnotherDriversFlagsAlone)
{
    const owned_pmu pmu(model::cortex_a53);

    port_write_pmovsset(1);
    EXPECT_FALSE(chainpmu_overflow_is_raised(1));
    chainpmu_overflow_test_begin();
    chainpmu_overflow_test_end(0);
    EXPECT_EQ(pmu.overflowed(), 1U);
}

} // namespace
