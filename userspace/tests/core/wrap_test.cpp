// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

#include <rapidcheck.h>

namespace {

u64 events_between(u32 previous, u32 now)
{
    return chainpmu_extend(previous, now) - previous;
}

// The Cortex-A9 driver made 18446744073708551716 of this.
TEST(CortexA9, SingleWrap)
{
    EXPECT_EQ(events_between(1'000'000, 100), 4'293'967'396U);
    EXPECT_EQ(events_between(0xffff'ffff, 0), 1U);
}

// Shifting up and back down with a sign made these negative.
TEST(CortexA9, MoreThanHalfTheRange)
{
    EXPECT_EQ(events_between(0, 0x8000'0000), 0x8000'0000U);
    EXPECT_EQ(events_between(1, 0), 0xffff'ffffU);
}

// No arithmetic on two values can see this wrap. The read at half the range does.
TEST(CortexA9, CounterPassesItsPreviousValue)
{
    owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(instructions, false), 1'000'000);

    event.start(pmu);
    for (const u64 step : {wrap / 2, wrap / 2, u64{100}}) {
        pmu.occur(instructions, step);
        event.read();
    }
    EXPECT_EQ(pmu.value(5), 1'000'100U);
    EXPECT_EQ(event.read(), wrap + 100);
}

// Passing the overflow flag failed too, since not every reader had it.
TEST(CortexA9, OverflowFlagMakesNoDifference)
{
    for (const bool flag_cleared : {false, true}) {
        owned_pmu pmu(model::cortex_a53);
        counted_event event(make_request(instructions, false), wrap - 10);

        event.start(pmu);
        pmu.occur(instructions, 30);
        ASSERT_NE(pmu.overflowed(), 0U);
        pmu.write_pmovsclr(flag_cleared ? ~0U : 0U);
        EXPECT_EQ(event.read(), 30U);
        EXPECT_EQ(event.read(), 30U);
    }
}

TEST(Wrap, FoldIntervalCoversTheFastestEvents)
{
    constexpr u64 events_per_ms = u64{4'000'000} * 26;
    EXPECT_LT(events_per_ms * CHAINPMU_FOLD_INTERVAL_MS, wrap / 2);
}

TEST(Wrap, NativeCounterWrapsAt64Bits)
{
    owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(cycles, false), ~u64{0} - 5);

    event.start(pmu);
    pmu.occur(cycles, 3 * wrap);
    EXPECT_EQ(event.read(), 3 * wrap);
}

class Pair : public testing::Test {
protected:
    Pair()
    {
        event.start(pmu);
        occur(wrap - 10);
        event.read();
    }

    void occur(u64 times)
    {
        pmu.occur(instructions, times);
        happened += times;
    }

    owned_pmu pmu{model::cortex_a53};
    counted_event event{make_request(instructions, true)};
    u64 happened = 0;
};

TEST_F(Pair, LateCarryIsCorrectedAndNotCountedTwice)
{
    pmu.hold_carries();
    for (int step = 0; step < 3; ++step) {
        occur(20);
        EXPECT_EQ(event.read(), happened);
    }
    pmu.deliver_carries();
    EXPECT_EQ(event.read(), happened);
}

TEST_F(Pair, CarryLostAtStopIsCorrected)
{
    pmu.hold_carries();
    occur(20);
    EXPECT_EQ(event.stop(pmu), happened);
}

TEST_F(Pair, CarriesThatNeverComeAreMadeUpByFrequentReads)
{
    pmu.hold_carries();
    for (int step = 0; step < 10; ++step) {
        occur(wrap / 2 - 1);
        EXPECT_EQ(event.read(), happened);
    }
}

// What is left to a hypervisor: the read falls short, and the next one catches up.
TEST_F(Pair, LateCarryAfterAWholeUnreadWrapIsOnlyDelayed)
{
    pmu.hold_carries();
    occur(wrap + 5);
    EXPECT_EQ(event.read(), happened - wrap);
    pmu.deliver_carries();
    EXPECT_EQ(event.read(), happened);
}

TEST_F(Pair, CarryBetweenAnyTwoAccessesOfARead)
{
    for (int wraps_at = 0; wraps_at < 3; ++wraps_at) {
        for (int carries_at = wraps_at; carries_at < 5; ++carries_at) {
            const u64 before = happened;
            int access = 0;

            pmu.hold_carries();
            pmu.before_counter_read([&] {
                occur(access == wraps_at ? 20 : 0);
                if (access++ == carries_at) {
                    pmu.deliver_carries();
                }
            });
            const u64 count = event.read();
            EXPECT_TRUE(count == before || count == happened) << wraps_at << ", " << carries_at;

            pmu.before_counter_read({});
            pmu.deliver_carries();
            EXPECT_EQ(event.read(), happened);
            occur(wrap - 20);
            ASSERT_EQ(event.read(), happened);
        }
    }
}

// Here the correction of late carries cannot hide a torn read.
TEST_F(Pair, CarryDuringTheFirstReadInManyWraps)
{
    for (int carries_at = 0; carries_at < 3; ++carries_at) {
        int access = 0;

        occur(5 * wrap);
        const u64 before = happened;
        pmu.before_counter_read([&] { occur(access++ == carries_at ? 20 : 0); });
        const u64 count = event.read();
        EXPECT_TRUE(count == before || count == happened) << carries_at;

        pmu.before_counter_read({});
        occur(wrap - 20);
    }
}

TEST(Wrap, AnyHistoryWithReadsUnderHalfTheRangeApartIsExact)
{
    EXPECT_TRUE(rc::check([](bool is_long, u64 seed) {
        owned_pmu pmu(model::cortex_a53, seed);
        counted_event event(make_request(instructions, is_long));
        u64 happened = 0;

        event.start(pmu);
        for (int step = 0; step < 20; ++step) {
            const u64 times = *rc::gen::resize(100, rc::gen::inRange(u64{0}, wrap / 2));
            if (*rc::gen::arbitrary<bool>()) {
                pmu.hold_carries();
            } else {
                pmu.deliver_carries();
            }
            pmu.occur(instructions, times);
            happened += times;
            RC_ASSERT(event.read() == happened);
        }
    }));
}

} // namespace
