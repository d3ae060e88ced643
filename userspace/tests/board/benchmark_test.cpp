// SPDX-License-Identifier: MIT
#include "support.hpp"

namespace {

// It has no effect but its result, and takes at least an instruction a round.
std::uint64_t scramble(std::uint64_t state, int rounds)
{
    for (int round = 0; round < rounds; ++round) {
        state = (state ^ (state >> 7)) * 0x9e3779b97f4a7c15;
    }
    return state;
}

TEST_P(EachMethod, AReturnedValueKeepsTheWork)
{
    chainpmu::counter counter(options, "instructions");
    std::uint64_t seed = 1;
    chainpmu::do_not_optimize(seed);

    EXPECT_GT(counter.measure([&] { return scramble(seed, 25'000); }).value, 25'000U);
    EXPECT_GT(counter.measure([&] {
                         return std::array{seed, scramble(seed, 25'000), seed};
                     })
                  .value,
              25'000U);
    EXPECT_GT(counter.measure([&] { chainpmu::do_not_optimize(scramble(seed, 25'000)); }).value,
              25'000U);
}

TEST_P(EachMethod, MeasuringIsExactForAnyNumberOfEvents)
{
    options.subtract_overhead = true;
    for (std::size_t size = 1; size <= events_that_fit(); ++size) {
        chainpmu::event_set set(std::vector<chainpmu::event>(size, "instructions"), options);
        const auto measure = [&](std::uint64_t iterations) {
            const auto once = [&] {
                std::vector<chainpmu::count> counts(size);
                set.measure([&] { spin(iterations); }, counts);
                return counts;
            };
            return least_disturbed(once, [](const auto& counts) { return counts.back().value; });
        };
        const auto shorter = measure(100);
        const auto longer = measure(300);

        for (std::size_t index = 0; index < size; ++index) {
            EXPECT_EQ(longer[index].value, shorter[index].value.value_or(0) + 200 * loop_length);
            EXPECT_EQ(iterations_in(shorter[index]), 100);
        }
    }
}

TEST_P(EachMethod, BenchmarkGivesTheCostOfOneCall)
{
    chainpmu::event_set set({"instructions"}, options);
    const auto costs = chainpmu::benchmark(set, [] { spin(2); });

    ASSERT_EQ(costs.size(), 1U);
    EXPECT_TRUE(costs[0].steady);
    EXPECT_GT(costs[0].calls_per_batch, 1U);
    // The argument, the call and the return are its own.
    EXPECT_NEAR(costs[0].median.value_or(0), 2 * loop_length + 3, 1);
    EXPECT_LT(costs[0].spread, 1);
    EXPECT_NEAR(chainpmu::benchmark(set, [] {}).at(0).median.value_or(1), 0, 0.01);
}

TEST(Benchmark, SaysWhenItIsNotSteady)
{
    std::uint64_t growing = 300;
    const auto costs = chainpmu::benchmark([&] { spin(growing += 100); },
                                           {.time_limit = std::chrono::milliseconds(50)});
    EXPECT_EQ(costs.at(1).event, "instructions");
    EXPECT_FALSE(costs.at(1).steady);
}

} // namespace
