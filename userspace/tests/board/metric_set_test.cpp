// SPDX-License-Identifier: MIT
#include "support.hpp"

namespace {

TEST(MetricSet, GivesTheSameRatioForAMeasureAndARegion)
{
    REQUIRE(is_known_board(), "known-board");
    const stay_on_cpu pinned;
    chainpmu::metric_set metrics({"ipc", "l1d_cache_mpki"});
    const std::vector measured = metrics.measure([] { spin(10'000); });

    chainpmu::profile regions(metrics.events());
    {
        const auto pass = regions.enter("loop");
        spin(10'000);
    }

    // The emulator takes the same time for each instruction, and has no cache events.
    for (const std::vector<chainpmu::metric_value>& values :
         {measured, metrics.evaluate(regions.report().at(0))}) {
        ASSERT_EQ(values.size(), 2U);
        EXPECT_NEAR(values[0].value.value_or(0) * static_cast<double>(cycles_per_instruction()), 1,
                    0.001);
        EXPECT_EQ(values[0].coverage, 1);
        EXPECT_EQ(values[1].value, std::nullopt);
        EXPECT_NE(values[1].note.find("l1d_cache_refill"), std::string::npos);
    }
}

} // namespace
