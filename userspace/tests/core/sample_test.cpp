// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

#include <algorithm>
#include <random>
#include <set>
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
        const u64 weight = chainpmu_pace_overflowed(&pace);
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

// Time and a count, for a pace to follow.
struct clocked_pace : chainpmu_pace {
    clocked_pace() : chainpmu_pace{} {}

    void pass(u64 events, u64 nanoseconds)
    {
        chainpmu_pace_advance(this, position + events, time + nanoseconds);
    }

    u64 report(u64 weight)
    {
        chainpmu_pace_reported(this, weight);
        return weight;
    }

    u64 next_tick(u64 events_per_ns)
    {
        const u64 wait = chainpmu_pace_deadline(this) - time;
        pass(wait * events_per_ns, wait);
        return report(chainpmu_pace_timer_expired(this));
    }
};

TEST(Pace, ALateOverflowWeighsWholePeriodsAndKeepsThePhase)
{
    clocked_pace pace;
    chainpmu_pace_set_period(&pace, 1000);

    pace.pass(3250, 1);
    EXPECT_EQ(pace.report(chainpmu_pace_overflowed(&pace)), 3000U);
    EXPECT_EQ(pace.events_left, 750);
}

TEST(Pace, WeightsAddUpWhateverTakesThemAndWhicheverAreSkipped)
{
    std::mt19937_64 random(1);
    clocked_pace pace;
    u64 reported = 0;

    for (int step = 0; step < 100000; ++step) {
        if (step % 1000 == 0) {
            const u64 value = (random() >> (1 + random() % 63)) | 1;
            (step % 2000 == 0 ? chainpmu_pace_set_period : chainpmu_pace_set_frequency)(&pace,
                                                                                        value);
        }
        pace.pass(random() >> (24 + random() % 40), random() >> (24 + random() % 40));
        chainpmu_pace_review(&pace);

        const u64 weight = random() % 2 == 0 ? chainpmu_pace_overflowed(&pace)
                                             : chainpmu_pace_timer_expired(&pace);
        ASSERT_LE(weight, pace.position - reported);
        ASSERT_GT(pace.events_left, 0);
        reported += random() % 4 == 0 ? 0 : pace.report(weight);
        ASSERT_EQ(reported + pace.unreported, pace.position);
    }
}

TEST(Pace, TheTimerKeepsItsFrequencyButNoStep)
{
    clocked_pace pace;
    std::set<u64> weights;
    chainpmu_pace_set_frequency(&pace, 1000);

    for (int sample = 0; sample < 1000; ++sample) {
        weights.insert(pace.next_tick(1));
    }
    EXPECT_NEAR(static_cast<double>(pace.time), 1e9, 5e6);
    EXPECT_GT(weights.size(), 900U);
}

TEST(Pace, TheTimerAimsJustPastAFixedPeriod)
{
    clocked_pace pace;
    chainpmu_pace_set_period(&pace, 1'000'000);

    EXPECT_EQ(pace.next_tick(3), 0U);
    for (int sample = 0; sample < 100; ++sample) {
        const u64 weight = pace.next_tick(3);
        EXPECT_GE(weight, 1'000'000U);
        EXPECT_LE(weight, 1'125'000U);
    }
}

TEST(Pace, OverflowsFollowARateThatRisesAndFalls)
{
    clocked_pace pace;
    chainpmu_pace_set_frequency(&pace, 1000);

    pace.pass(3000, 1000);
    chainpmu_pace_overflowed(&pace);
    EXPECT_EQ(pace.events_left, 3'000'000);

    pace.pass(1, 1'000'000);
    EXPECT_FALSE(chainpmu_pace_review(&pace));
    pace.pass(39, 3'000'000);
    EXPECT_TRUE(chainpmu_pace_review(&pace));
    EXPECT_EQ(pace.events_left, 10);
}

// Interrupts come back to back for a second, unless they are masked.
std::pair<u64, u64> flood(u64 length)
{
    u64 spent_until = 0;
    u64 count = 0;

    for (u64 now = 1'000'000'000; now < 2'000'000'000; ++count) {
        now = std::max(now + length, chainpmu_budget_spend(&spent_until, now, length));
    }
    return {count, count * length};
}

TEST(Budget, BoundsBothTheRateAndTheShareOfTime)
{
    EXPECT_NEAR(static_cast<double>(flood(100).first), 100'000, 200);
    EXPECT_NEAR(static_cast<double>(flood(20'000).second), 250e6, 1e6);
    EXPECT_LE(flood(3'000'000).second, 252'000'000U);
}

TEST(Budget, LetsAModestRateBe)
{
    u64 spent_until = 0;
    for (u64 now = 1'000'000'000; now < 1'100'000'000; now += 25'000) {
        ASSERT_EQ(chainpmu_budget_spend(&spent_until, now, 5000), 0U);
    }
}

} // namespace
