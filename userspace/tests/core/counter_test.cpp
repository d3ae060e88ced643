// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

#include <bit>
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
        counted_event fresh(event.request, seed << 28);
        const u64 step = wrap / 2 - seed;

        fresh.start(pmu);
        ASSERT_EQ(fresh.slot.way, GetParam().way);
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
        event.start(pmu);
        occur(pmu, 7);
        EXPECT_EQ(event.stop(pmu), 7 * round);
        EXPECT_EQ(pmu.enabled(), 0U);
    }
}

TEST_P(EachWay, SurvivesPowerDown)
{
    owned_pmu pmu(GetParam().core);

    event.start(pmu);
    occur(pmu, 11);
    event.stop(pmu);
    pmu.lose_power();
    chainpmu_hw_reset(&pmu.hw);
    event.start(pmu);
    occur(pmu, 5);
    EXPECT_EQ(event.read(), 16U);
}

TEST_P(EachWay, TouchesOnlyItsOwnCountersWhenSharing)
{
    shared_pmu pmu(GetParam().core);
    const u32 free = GetParam().event == cycles ? cycle_counter : 0b1100;
    pmu.share(0);
    pmu.used_mask = std::rotl(~free, 1);
    for (const unsigned index : {2U, 3U, 31U}) {
        pmu.stop_theirs(index);
    }
    const u32 theirs = pmu.enabled();
    const u32 their_interrupts = pmu.interrupts_enabled();

    event.start(pmu);
    occur(pmu, 9);
    EXPECT_EQ(event.stop(pmu), 9U);
    EXPECT_EQ(pmu.enabled(), theirs);
    EXPECT_EQ(pmu.interrupts_enabled(), their_interrupts);
}

TEST_P(EachWay, FiltersByLevelAndStillCarries)
{
    using enum model::level;

    for (const auto& [filter, counted] :
         {std::pair{PMUV3_TYPE_P, el0}, std::pair{PMUV3_TYPE_U, el1},
          std::pair{PMUV3_TYPE_P | PMUV3_TYPE_U | PMUV3_TYPE_NSH, el2}}) {
        owned_pmu pmu(GetParam().core);
        counted_event filtered(make_request(GetParam().event, GetParam().is_long, filter));

        filtered.start(pmu);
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

    event.start(pmu);
    pmu.occur(instructions, 1000 * wrap + 3);
    EXPECT_EQ(event.stop(pmu), 1000 * wrap + 3);
}

TEST(Counter, PairStartsAtOneForKvm)
{
    owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(instructions, true));

    event.start(pmu);
    EXPECT_EQ(pmu.value(event.slot.index), 1U);
}

TEST(Counter, PairRewritesChainAfterANewEvent)
{
    owned_pmu pmu(model::cortex_a53);

    for (const u32 number : {instructions, 0x03U}) {
        counted_event event(make_request(number, true));
        event.start(pmu);
        pmu.occur(number, wrap);
        EXPECT_EQ(event.stop(pmu), wrap);
    }
}

TEST(Counter, SingleRepairsATypeThatTheOtherDriverChanged)
{
    owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(instructions, false));

    event.start(pmu);
    event.stop(pmu);
    // As a threshold of PMUv3p8 would: only the upper half differs.
    pmu.write_type(event.slot.index, pmu.type(event.slot.index) | u64{5} << 32);
    event.start(pmu);
    EXPECT_EQ(pmu.type(event.slot.index), 0x0800'0008U);
}

TEST_P(EachWay, NeverShowsWhatItHasCountedForOthers)
{
    owned_pmu pmu(GetParam().core);
    counted_event other = event;

    for (u64 round = 1; round <= 3; ++round) {
        other.start(pmu);
        occur(pmu, 1'000'000);
        other.stop(pmu);
        event.start(pmu);
        EXPECT_LE(pmu.value(event.slot.index), round);
        occur(pmu, 1);
        event.stop(pmu);
    }
}

TEST_P(EachWay, ShowsAResetAsAStepBack)
{
    owned_pmu pmu(GetParam().core);

    event.start(pmu);
    occur(pmu, 1000);
    event.read();
    pmu.preset(event.slot.index, 0);
    EXPECT_TRUE(
        chainpmu_is_behind(chainpmu_counter_read(&event.slot, event.position), event.position));

    chainpmu_overflow_reload(&event.slot, event.position, event.position);
    occur(pmu, 7);
    EXPECT_EQ(event.read(), 1007U);
}

// The model fails a pair whose types are written in the wrong order, or while it runs.
TEST_P(EachWay, RestoresEachTypeThatAnotherModuleHasChanged)
{
    shared_pmu pmu(GetParam().core);
    const auto restore = [&] {
        return chainpmu_counter_restore_types(&event.slot, event.request.event,
                                              event.request.filter);
    };

    event.start(pmu);
    EXPECT_FALSE(restore());
    for (u32 left = event.slot.counters; left != 0; left &= left - 1) {
        pmu.preset_type(static_cast<unsigned>(std::countr_zero(left)),
                        PMUV3_TYPE_U | (GetParam().event == cycles ? 0 : GetParam().event));
        EXPECT_TRUE(restore());
        EXPECT_FALSE(restore());

        const u64 before = event.read();
        const u64 times = GetParam().way == CHAINPMU_WIDENED ? 5 : 2 * wrap;
        occur(pmu, times);
        EXPECT_EQ(event.read() - before, times);
    }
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
        event.start(*pmu);
        for (int step = 0; step < 3; ++step) {
            pmu->occur(instructions, wrap / 2 - 1);
            expected += wrap / 2 - 1;
            ASSERT_EQ(event.read(), expected);
        }
        ASSERT_EQ(event.stop(*pmu), expected);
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
    owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(instructions, false));

    EXPECT_EQ(cost_of(pmu, [&] { event.start(pmu); }), cost(2, 3));
    EXPECT_EQ(cost_of(pmu, [&] { event.read(); }), cost(1, 0));
    EXPECT_EQ(cost_of(pmu, [&] { event.stop(pmu); }), cost(1, 1));
    EXPECT_EQ(cost_of(pmu, [&] { event.start(pmu); }), cost(2, 1));
}

TEST(Counter, RegisterAccessesOfASwitchWithFourEvents)
{
    owned_pmu pmu(model::cortex_a53);
    std::vector events(4, counted_event(make_request(instructions, false)));
    const auto switch_in = [&] {
        for (counted_event& event : events) {
            chainpmu_ledger_take(&pmu.ledger, &event, ~0U);
            event.program();
        }
        chainpmu_ledger_enable(&pmu.ledger);
    };
    const auto switch_out = [&] {
        chainpmu_ledger_disable(&pmu.ledger, pmu.ledger.held);
        for (counted_event& event : events) {
            event.stop(pmu);
        }
    };

    switch_in();
    pmu.occur(instructions, 100);
    EXPECT_EQ(cost_of(pmu, switch_out), cost(4, 1));
    EXPECT_EQ(cost_of(pmu, switch_in), cost(8, 1));
    EXPECT_EQ(cost_of(pmu, chainpmu_hw_is_running), cost(1, 0));
}

TEST(Counter, RegisterAccessesOfUserAccess)
{
    const owned_pmu pmu(model::cortex_a53);

    EXPECT_EQ(cost_of(pmu, [] { chainpmu_hw_grant_user_access(); }), cost(1, 1));
    EXPECT_EQ(cost_of(pmu, [] { chainpmu_hw_wipe(0b101); }), cost(2, 2));
    EXPECT_EQ(cost_of(pmu, [] { chainpmu_hw_wipe(0b101); }), cost(2, 0));
    EXPECT_EQ(cost_of(pmu, [] { chainpmu_hw_revoke_user_access(PMUV3_USER_READS); }), cost(1, 1));
}

TEST(Counter, RegisterAccessesOfAPair)
{
    owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(instructions, true));

    EXPECT_EQ(cost_of(pmu, [&] { event.start(pmu); }), cost(0, 6));
    EXPECT_EQ(cost_of(pmu, [&] { event.read(); }), cost(3, 0));
    EXPECT_EQ(cost_of(pmu, [&] { event.stop(pmu); }), cost(3, 2));
}

} // namespace
