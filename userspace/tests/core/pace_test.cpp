// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

#include <algorithm>
#include <random>
#include <set>

namespace {

// Time and a count, for a pace to follow.
struct clocked_pace : chainpmu_pace {
    clocked_pace() : chainpmu_pace{} {}

    void pass(u64 events, u64 nanoseconds)
    {
        chainpmu_pace_advance(this, position + events, time + nanoseconds);
    }

    u64 report(u64 weight)
    {
        if (weight != 0) {
            chainpmu_pace_reported(this, weight);
        }
        return weight;
    }

    u64 report_one() { return report(chainpmu_pace_weight(this, false)); }
    [[nodiscard]] u64 wait() const { return chainpmu_pace_deadline(this) - time; }

    u64 next_tick(u64 events_per_ns)
    {
        pass(wait() * events_per_ns, wait());
        chainpmu_pace_timer_expired(this);
        return report_one();
    }

    u64 tick_in_idle(u64 events, bool others_ran)
    {
        pass(events, 1'000'000);
        chainpmu_pace_found_idle(this, others_ran);
        chainpmu_pace_timer_expired(this);
        return report(chainpmu_pace_idle_weight(this));
    }
};

TEST(Pace, ALateOverflowHasASampleForEachPeriodAndKeepsThePhase)
{
    clocked_pace pace;
    chainpmu_pace_set_period(&pace, 1000);

    pace.pass(3250, 1);
    chainpmu_pace_overflowed(&pace);
    EXPECT_EQ(pace.report_one(), 1000U);
    EXPECT_EQ(pace.report(chainpmu_pace_weight(&pace, true)), 2000U);
    EXPECT_EQ(pace.report_one(), 0U);
    EXPECT_EQ(pace.events_left, 750);
}

TEST(Pace, WhatAnOldPeriodLeftGoesIntoOneSample)
{
    clocked_pace pace;
    chainpmu_pace_set_period(&pace, 1'000'000);
    pace.pass(500'000, 1);
    chainpmu_pace_set_period(&pace, 1000);

    pace.pass(1000, 1);
    chainpmu_pace_timer_expired(&pace);
    EXPECT_EQ(pace.report_one(), 501'000U);
    EXPECT_EQ(pace.report_one(), 0U);
}

TEST(Pace, AShortWindowWithNoEventsBringsNoLongWait)
{
    clocked_pace pace;
    chainpmu_pace_set_period(&pace, 10'000);

    EXPECT_EQ(pace.next_tick(0), 0U);
    EXPECT_LE(pace.wait(), 5 * CHAINPMU_LEAST_GAP_NS);
}

TEST(Pace, OneSampleTakesAHopelessBacklog)
{
    clocked_pace pace;
    chainpmu_pace_set_period(&pace, 1);
    EXPECT_EQ(pace.next_tick(1), CHAINPMU_LEAST_GAP_NS);
}

TEST(Pace, TheTimerTriesAgainSoonAndThenEverLessOften)
{
    clocked_pace pace;
    chainpmu_pace_set_period(&pace, 1000);
    pace.pass(1000, 1'000'000);

    std::vector<u64> waits;
    for (int tries = 0; tries < 100; ++tries) {
        chainpmu_pace_timer_expired(&pace);
        chainpmu_pace_try_again_soon(&pace);
        waits.push_back(pace.wait());
        pace.pass(0, pace.wait());
    }
    EXPECT_LE(waits.front(), 2 * CHAINPMU_LEAST_GAP_NS);
    EXPECT_GE(waits.back(), 1'000'000U);
    EXPECT_EQ(pace.report_one(), 1000U);
}

TEST(Pace, IdleGetsWhatItCausesAloneAndLeavesTheRest)
{
    clocked_pace pace;
    chainpmu_pace_set_frequency(&pace, 1000);

    EXPECT_EQ(pace.tick_in_idle(500, false), 500U);
    EXPECT_EQ(pace.tick_in_idle(90'500, true), 500U);
    EXPECT_EQ(pace.tick_in_idle(500, false), 500U);
    EXPECT_EQ(pace.next_tick(0), 90'000U);

    chainpmu_pace_set_period(&pace, 1000);
    EXPECT_EQ(pace.tick_in_idle(90'500, true), 0U);
    EXPECT_EQ(pace.tick_in_idle(500, false), 1000U);
}

// Tasks of 0.3 intervals. Each starts with what the one before has left.
TEST(Pace, ShortTasksAreSampledInStepWithTheirTime)
{
    constexpr u64 life = 300'000;
    u64 left_over = 0;
    u64 samples = 0;
    u64 weight = 0;

    for (u32 task = 0; task < 1000; ++task) {
        clocked_pace pace;
        chainpmu_pace_set_frequency(&pace, 1000);
        chainpmu_pace_start_at_random(&pace, task * 2654435761U);
        chainpmu_pace_adopt(&pace, left_over);
        if (pace.wait() < life) {
            weight += pace.next_tick(1);
            ++samples;
        }
        pace.pass(life - pace.time, life - pace.time);
        left_over = pace.unreported;
    }
    EXPECT_NEAR(static_cast<double>(samples), 300, 45);
    EXPECT_EQ(weight + left_over, 1000 * life);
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

        const bool is_idle = random() % 3 == 0;
        if (is_idle) {
            chainpmu_pace_found_idle(&pace, random() % 2 == 0);
        }
        (random() % 2 == 0 ? chainpmu_pace_overflowed : chainpmu_pace_timer_expired)(&pace);
        const u64 weight = is_idle ? chainpmu_pace_idle_weight(&pace)
                                   : chainpmu_pace_weight(&pace, random() % 2 == 0);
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

TEST(Pace, TheTimerAimsJustPastAFixedPeriodAndKeepsTheOvershoot)
{
    clocked_pace pace;
    chainpmu_pace_set_period(&pace, 1'000'000);

    EXPECT_EQ(pace.next_tick(3), 0U);
    for (int sample = 0; sample < 100; ++sample) {
        EXPECT_EQ(pace.next_tick(3), 1'000'000U);
        EXPECT_LE(pace.unreported, 125'000U);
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
