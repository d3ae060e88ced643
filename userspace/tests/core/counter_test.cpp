// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

#include <tuple>

namespace {

struct way_case {
    const char* name;
    model::core core;
    u32 event;
    bool is_long;
    chainpmu_way way;

    friend void PrintTo(const way_case& value, std::ostream* out) { *out << value.name; }
};

class EachWay : public testing::TestWithParam<way_case> {
protected:
    static void occur(model::pmu& pmu, u64 times, model::level at = model::level::el0)
    {
        pmu.occur(GetParam().event, times, at);
    }

    counted_event event{make_request(GetParam().event, GetParam().is_long)};
};

INSTANTIATE_TEST_SUITE_P(
    Counter, EachWay,
    testing::Values(way_case{"Chained", model::cortex_a53, instructions, true, CHAINPMU_CHAINED},
                    way_case{"Widened", model::cortex_a53, instructions, false, CHAINPMU_WIDENED},
                    way_case{"LongWithoutChain", model::without_chain, instructions, true,
                             CHAINPMU_WIDENED},
                    way_case{"CycleCounter", model::cortex_a53, cycles, true, CHAINPMU_NATIVE},
                    way_case{"Pmuv3p5", model::cortex_a720, instructions, true, CHAINPMU_NATIVE}));

TEST_P(EachWay, CountsExactlyFromGarbageAcrossWraps)
{
    for (u64 seed = 0; seed < 50; ++seed) {
        owned_pmu pmu(GetParam().core, seed);
        counted_event fresh = event;
        const u64 step = wrap / 2 - seed;

        fresh.start(pmu.hw);
        ASSERT_EQ(fresh.slot().way, GetParam().way);
        for (u64 steps = 1; steps <= 10; ++steps) {
            occur(pmu, step);
            ASSERT_EQ(fresh.read(), steps * step);
        }
    }
}

TEST_P(EachWay, CountsNothingWhileStopped)
{
    owned_pmu pmu(GetParam().core);

    for (u64 round = 1; round <= 3; ++round) {
        occur(pmu, 1000);
        event.start(pmu.hw);
        occur(pmu, 7);
        EXPECT_EQ(event.stop(), 7 * round);
        EXPECT_EQ(pmu.enabled(), 0U);
    }
}

TEST_P(EachWay, SurvivesPowerDown)
{
    owned_pmu pmu(GetParam().core);

    event.start(pmu.hw);
    occur(pmu, 11);
    event.stop();
    pmu.lose_power();
    chainpmu_hw_reset(&pmu.hw);
    event.start(pmu.hw);
    occur(pmu, 5);
    EXPECT_EQ(event.read(), 16U);
}

TEST_P(EachWay, TouchesOnlyItsOwnCountersWhenSharing)
{
    model::pmu pmu(GetParam().core);
    const u32 lent = GetParam().event == cycles ? cycle_counter : 0b1100;
    pmu.share(lent);
    const u32 theirs = pmu.enabled();

    event.start(probe(), lent);
    occur(pmu, 9);
    EXPECT_EQ(event.stop(), 9U);
    EXPECT_EQ(pmu.enabled(), theirs);
    EXPECT_EQ(pmu.interrupts_enabled(), theirs);
}

TEST_P(EachWay, FiltersByLevelAndStillCarries)
{
    using enum model::level;

    for (const auto& [filter, counted] :
         {std::pair{PMUV3_TYPE_P, el0}, std::pair{PMUV3_TYPE_U, el1},
          std::pair{PMUV3_TYPE_P | PMUV3_TYPE_U | PMUV3_TYPE_NSH, el2}}) {
        owned_pmu pmu(GetParam().core);
        counted_event filtered(make_request(GetParam().event, GetParam().is_long, filter));

        filtered.start(pmu.hw);
        for (u64 round = 1; round <= 3; ++round) {
            for (const model::level at : {el0, el1, el2}) {
                occur(pmu, at == counted ? wrap / 2 : 1, at);
            }
            EXPECT_EQ(filtered.read(), round * wrap / 2);
        }
    }
}

TEST(Counter, PairNeedsNoReadsBetweenWraps)
{
    owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(instructions, true));

    event.start(pmu.hw);
    pmu.occur(instructions, 1000 * wrap + 3);
    EXPECT_EQ(event.stop(), 1000 * wrap + 3);
}

TEST(Counter, PairStartsAtOneForKvm)
{
    const owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(instructions, true));

    event.start(pmu.hw);
    EXPECT_EQ(pmu.value(event.slot().index), 1U);
}

TEST(Counter, PairRewritesChainAfterANewEvent)
{
    owned_pmu pmu(model::cortex_a53);

    for (const u32 number : {instructions, 0x03U}) {
        counted_event event(make_request(number, true));
        event.start(pmu.hw);
        pmu.occur(number, wrap);
        EXPECT_EQ(event.stop(), wrap);
    }
}

TEST(Counter, SingleRepairsATypeThatTheOtherDriverChanged)
{
    owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(instructions, false));

    event.start(pmu.hw);
    event.stop();
    // As a threshold of PMUv3p8 would: only the upper half differs.
    pmu.write_type(event.slot().index, pmu.type(event.slot().index) | u64{5} << 32);
    event.start(pmu.hw);
    EXPECT_EQ(pmu.type(event.slot().index), 0x0800'0008U);
}

TEST(Counter, NativeNeverStartsWhereAResetWouldLookLikeAWrap)
{
    owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(cycles, false));

    pmu.preset(model::pmu::cycle_index, ~u64{1000});
    event.start(pmu.hw);
    EXPECT_EQ(pmu.value(model::pmu::cycle_index), 0U);
}

TEST(Counter, OneEventFollowsItsTaskAcrossCoreTypes)
{
    owned_pmu chained(model::cortex_a53);
    owned_pmu widened(model::without_chain);
    owned_pmu native(model::cortex_a720);
    counted_event event(make_request(instructions, true));
    u64 expected = 0;

    for (owned_pmu* pmu : {&chained, &native, &widened, &chained, &widened, &native}) {
        pmu->activate();
        event.start(pmu->hw);
        for (int step = 0; step < 3; ++step) {
            pmu->occur(instructions, wrap / 2 - 1);
            expected += wrap / 2 - 1;
            ASSERT_EQ(event.read(), expected);
        }
        ASSERT_EQ(event.stop(), expected);
    }
}

// Reads and writes.
using cost = std::pair<unsigned, unsigned>;

cost cost_of(const model::pmu& pmu, auto operation)
{
    const cost before{pmu.reads(), pmu.writes()};
    operation();
    return {pmu.reads() - before.first, pmu.writes() - before.second};
}

TEST(Counter, RegisterAccessesOfASingle)
{
    const owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(instructions, false));

    EXPECT_EQ(cost_of(pmu, [&] { event.start(pmu.hw); }), cost(2, 2));
    EXPECT_EQ(cost_of(pmu, [&] { event.read(); }), cost(1, 0));
    EXPECT_EQ(cost_of(pmu, [&] { event.stop(); }), cost(1, 1));
    EXPECT_EQ(cost_of(pmu, [&] { event.start(pmu.hw); }), cost(2, 1));
}

TEST(Counter, RegisterAccessesOfASwitchWithFourEvents)
{
    const owned_pmu pmu(model::cortex_a53);
    const auto slot = [](u32 index) { return chainpmu_slot{1U << index, index, CHAINPMU_WIDENED}; };
    const auto switch_in = [&] {
        for (u32 index = 0; index < 4; ++index) {
            const chainpmu_slot single = slot(index);
            chainpmu_counter_program(&single, instructions, 0, false);
        }
        chainpmu_counters_enable(0b1111, 0);
    };
    const auto switch_out = [&] {
        chainpmu_counters_disable(0b1111, 0);
        for (u32 index = 0; index < 4; ++index) {
            const chainpmu_slot single = slot(index);
            chainpmu_counter_advance(&single, 0);
        }
    };

    switch_in();
    EXPECT_EQ(cost_of(pmu, switch_out), cost(4, 1));
    EXPECT_EQ(cost_of(pmu, switch_in), cost(8, 1));
    EXPECT_EQ(cost_of(pmu, chainpmu_hw_is_running), cost(1, 0));
}

TEST(Counter, RegisterAccessesOfUserAccess)
{
    const owned_pmu pmu(model::cortex_a53);

    EXPECT_EQ(cost_of(pmu, [] { chainpmu_hw_grant_user_access(); }), cost(1, 1));
    EXPECT_EQ(cost_of(pmu, [] { chainpmu_hw_wipe(0b101); }), cost(0, 2));
    EXPECT_EQ(cost_of(pmu, [] { chainpmu_hw_revoke_user_access(PMUV3_USER_READS); }), cost(1, 1));
}

TEST(Counter, RegisterAccessesOfAPair)
{
    const owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(instructions, true));

    EXPECT_EQ(cost_of(pmu, [&] { event.start(pmu.hw); }), cost(0, 6));
    EXPECT_EQ(cost_of(pmu, [&] { event.read(); }), cost(3, 0));
    EXPECT_EQ(cost_of(pmu, [&] { event.stop(); }), cost(3, 2));
}

} // namespace
