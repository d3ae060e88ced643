// SPDX-License-Identifier: MIT
#include "counting/batches.hpp"
#include "fake_machine.hpp"
#include "machine/cpu_model.hpp"
#include "resolve/resolver.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace {

using chainpmu::detail::summarize_batches;

TEST(Batches, TheOverheadIsTakenOffAndOutliersAreIgnored)
{
    std::vector<std::uint64_t> counts(20, 4430);
    counts[3] = counts[11] = 90'000;

    const chainpmu::cost_per_call cost = summarize_batches(counts, 330, 100, 0.01);
    EXPECT_EQ(cost.median, 41);
    EXPECT_EQ(cost.spread, 0);
    EXPECT_EQ(cost.batches, 20U);
    EXPECT_TRUE(cost.steady);
}

TEST(Batches, AWideSpreadNeedsMoreBatches)
{
    const auto of_copies = [](std::size_t copies) {
        std::vector<std::uint64_t> counts(100 * copies);
        std::iota(counts.begin(), counts.end(), 0);
        for (std::uint64_t& count : counts) {
            count = 1000 + 4 * (count % 100);
        }
        return summarize_batches(counts, 0, 1, 0.01);
    };

    EXPECT_EQ(of_copies(1).median, 1200);
    EXPECT_EQ(of_copies(1).spread, 200);
    EXPECT_FALSE(of_copies(1).steady);
    EXPECT_TRUE(of_copies(100).steady);
}

TEST(Batches, TooFewAreNeverSteady)
{
    EXPECT_FALSE(summarize_batches({7, 7, 7}, 0, 1, 0.5).steady);
    EXPECT_FALSE(summarize_batches({}, 0, 1, 0.5).median);
    EXPECT_EQ(summarize_batches({7}, 9, 1, 0.5).median, 0);
}

TEST(Batches, TheLoopIsTakenOffOnlyWhatItAddsTo)
{
    const auto loses_the_loop = [](const char* event) {
        const chainpmu::detail::resolver nowhere({.root = "/nonexistent"});
        return chainpmu::detail::counts_operations(nowhere.read({event}).front());
    };
    for (const char* event : {"instructions:u", "INST_RETIRED", "r08", "chainpmu/event=0x1b,long/",
                              "branch-instructions", "br_pred"}) {
        EXPECT_TRUE(loses_the_loop(event)) << event;
    }
    for (const char* event :
         {"cycles", "0x11", "chainpmu/event=0x11/", "task-clock", "stall_backend", "bus_cycles"}) {
        EXPECT_FALSE(loses_the_loop(event)) << event;
    }
}

TEST(Batches, RunOnTheCoresWithTheMostCapacity)
{
    const fake_machine board;
    board.add_arm_cpus({"0x414fd0b0", "0x412fd050"});
    const auto fastest = [&] {
        const auto models = chainpmu::detail::online_models(board.root());
        return chainpmu::detail::fastest_of(models, board.root()).model.id;
    };

    EXPECT_EQ(fastest(), "0x410fd050");
    board.write("sys/devices/system/cpu/cpu0/cpu_capacity", "1024");
    board.write("sys/devices/system/cpu/cpu1/cpu_capacity", "414");
    EXPECT_EQ(fastest(), "0x410fd0b0");
}

TEST(Batches, PrintWhatIsInDoubt)
{
    const std::vector<chainpmu::cost_per_call> costs{
        {.event = "cycles", .median = 41.25, .spread = 0.5, .steady = true, .midr = 0x410fd030},
        {.event = "r08", .median = 3},
        {.event = "r03", .median = {}}};
    EXPECT_EQ((std::ostringstream() << costs).str(),
              "cycles  41.25 per call, spread 0.50\n"
              "r08     3.00 per call, spread 0.00, not steady\n"
              "r03     not counted\n"
              "on a core of type 0x410fd030\n");
}

} // namespace
