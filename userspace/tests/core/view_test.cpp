// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

#include <rapidcheck.h>

namespace {

// What a reader of <linux/perf_event.h>'s protocol computes.
u64 standard_read(const model::pmu& pmu, const chainpmu_view& view, u64 offset)
{
    const unsigned shift = view.is_signed ? 32 : 0;
    return offset + static_cast<u64>(static_cast<s64>(pmu.value(view.index - 1) << shift) >> shift);
}

// The view, and the offset that the perf core puts in the page.
std::pair<chainpmu_view, u64> publish(counted_event& event)
{
    const chainpmu_view view = chainpmu_view_of(&event.slot, event.position, false);
    event.position = view.position;
    return {view, event.count - view.position};
}

TEST(View, StandardReaderIsRightAtAnyMomentBetweenFolds)
{
    EXPECT_TRUE(rc::check([](u64 seed, bool wide) {
        owned_pmu pmu(wide ? model::cortex_a720 : model::cortex_a53, seed);
        counted_event event(make_request(instructions, false), seed);
        u64 happened = 0;

        event.start(pmu);
        for (int fold = 0; fold < 10; ++fold) {
            const auto [view, offset] = publish(event);
            const u64 times = *rc::gen::resize(100, rc::gen::inRange(u64{0}, wrap / 2 + 1));

            pmu.occur(instructions, times);
            happened += times;
            RC_ASSERT(standard_read(pmu, view, offset) == happened);
            RC_ASSERT(event.read() == happened);
        }
    }));
}

TEST(View, HoldsForHalfTheRangeFromEveryEdge)
{
    for (const u64 start : {u64{0}, wrap / 2 - 1, wrap / 2, wrap - 1}) {
        owned_pmu pmu(model::cortex_a53);
        counted_event event(make_request(instructions, false), start);

        event.start(pmu);
        const auto [view, offset] = publish(event);
        pmu.occur(instructions, wrap / 2);
        EXPECT_EQ(standard_read(pmu, view, offset), wrap / 2) << start;
    }
}

TEST(View, IndexTellsAKnowingReaderTheMethod)
{
    const auto index = [](chainpmu_way way, u32 counter, u64 position) {
        const chainpmu_slot slot{0, counter, way};
        return chainpmu_view_of(&slot, position, true).index;
    };
    EXPECT_EQ(index(CHAINPMU_NATIVE, 31, wrap - 1), 32U);
    EXPECT_EQ(index(CHAINPMU_WIDENED, 3, wrap + 1), 4U);
    EXPECT_EQ(index(CHAINPMU_WIDENED, 3, wrap - 1), 36U);
    EXPECT_EQ(index(CHAINPMU_CHAINED, 4, wrap - 1), 69U);
}

TEST(View, OnlyCountersThatLibperfReadsRight)
{
    EXPECT_EQ(describe(model::cortex_a720).counters & CHAINPMU_VIEWABLE_COUNTERS, 0x800f'cfffU);
}

TEST(View, NoOldValueIsLeftForAReader)
{
    owned_pmu pmu(model::cortex_a53);
    counted_event event(make_request(instructions, false));

    event.start(pmu);
    chainpmu_hw_wipe(pmu.hw.counters & ~event.slot.counters);
    chainpmu_hw_grant_user_access();
    EXPECT_TRUE(chainpmu_hw_has_user_access());
    for (const unsigned index : {0U, 1U, 2U, 3U, 4U, 5U, 31U}) {
        EXPECT_EQ(pmu.value(index), 0U);
    }

    chainpmu_hw_revoke_user_access(PMUV3_USER_READS);
    EXPECT_EQ(pmu.read_pmuserenr(), 0U);
}

} // namespace
