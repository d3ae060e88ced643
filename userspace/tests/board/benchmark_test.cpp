// SPDX-License-Identifier: MIT
#include "support.hpp"

#include <utility>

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
    EXPECT_GT(counter.measure([&] { return std::array{seed, scramble(seed, 25'000), seed}; }).value,
              25'000U);
    EXPECT_GT(counter.measure([&] { chainpmu::do_not_optimize(scramble(seed, 25'000)); }).value,
              25'000U);
}

TEST(MetricSet, AReturnedValueKeepsTheWork)
{
    const stay_on_cpu pinned;
    const std::filesystem::path file =
        std::filesystem::temp_directory_path() / ("metrics-" + std::to_string(getpid()) + ".json");
    std::ofstream(file) << R"([{"MetricName": "work", "MetricExpr": "INST_RETIRED"}])";
    chainpmu::metric_set metrics({"work"}, {}, {file});
    std::filesystem::remove(file);
    std::uint64_t seed = 1;
    chainpmu::do_not_optimize(seed);

    EXPECT_GT(metrics.measure([&] { return scramble(seed, 25'000); }).at(0).value, 25'000.0);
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
            EXPECT_TRUE(count_is(shorter[index].value.value_or(0) + 200 * loop_length,
                                 longer[index].value));
            EXPECT_TRUE(counts_iterations(100, shorter[index].value));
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
    // A Cortex-A53 may count more at each of its branches.
    const double slack = is_known_board() ? 1 : 20;
    EXPECT_NEAR(costs[0].median.value_or(0), 2 * loop_length + 3, slack);
    EXPECT_LT(costs[0].spread, slack);
    EXPECT_NEAR(chainpmu::benchmark(set, [] {}).at(0).median.value_or(1), 0,
                is_known_board() ? 0.01 : 1);
}

TEST_P(EachMethod, BenchmarkSetsUpBeforeEachCallAndDoesNotCountThat)
{
    chainpmu::event_set set({"instructions"}, options);
    set.start();
    // As with a sort, a call that finds no fresh input has less to do.
    std::uint64_t iterations = 0;
    const auto costs = chainpmu::benchmark(
        set,
        [&] {
            spin(10);
            iterations = 4;
        },
        [&] { spin(std::exchange(iterations, 1)); });

    EXPECT_TRUE(costs.at(0).steady);
    EXPECT_NEAR(costs.at(0).median.value_or(0), 4 * loop_length, is_known_board() ? 16 : 60);
}

TEST(Benchmark, MeasuresASortOfUnsortedData)
{
    std::vector<std::uint64_t> shuffled(200);
    std::generate(shuffled.begin(), shuffled.end(),
                  [state = std::uint64_t{1}]() mutable { return state = scramble(state, 1); });
    std::vector<std::uint64_t> data = shuffled;
    const auto sort = [&] { std::sort(data.begin(), data.end()); };

    chainpmu::counter counter({.subtract_overhead = true}, "instructions");
    const auto once = static_cast<double>(counter.measure(sort).value.value_or(0));
    EXPECT_NEAR(chainpmu::benchmark([&] { data = shuffled; }, sort).at(1).median.value_or(0), once,
                once / 50);
    EXPECT_LT(chainpmu::benchmark(sort).at(1).median.value_or(once), once * 0.9);
}

// Each of its three instructions waits for the one before, so no core needs fewer cycles.
[[gnu::always_inline]] inline void dependent_chain()
{
#ifdef __aarch64__
    asm volatile("rbit x9, x9; rbit x9, x9; rbit x9, x9" : : : "x9");
#endif
}

TEST(Benchmark, TakesItsLoopOffInstructionsAndNotOffCycles)
{
    const auto costs = chainpmu::benchmark([] { dependent_chain(); });
    const double cycles = costs.at(0).median.value_or(0);

    EXPECT_GT(cycles, 2.95);
    if (is_known_board()) {
        // The emulator overlaps nothing, so the loop's two instructions take their full time.
        EXPECT_NEAR(cycles / static_cast<double>(cycles_per_instruction()), 3 + 2, 0.01);
        EXPECT_NEAR(costs.at(1).median.value_or(0), 3, 0.01);
    }
}

// Without its revision.
std::uint64_t midr_of(int cpu)
{
    std::uint64_t midr = 0;
    std::ifstream("/sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                  "/regs/identification/midr_el1") >>
        std::hex >> midr;
    return (midr & 0xff00'fff0) | 0xf'0000;
}

TEST(Benchmark, NamesTheTypeOfCore)
{
    int cpu = 0;
    const auto costs = chainpmu::benchmark([&] { cpu = sched_getcpu(); });
    EXPECT_EQ(costs.at(0).midr, midr_of(cpu));
}

TEST(Benchmark, StaysOnOneTypeOfCore)
{
    REQUIRE(board_has("mixed-cores"), "mixed-cores");
    const setting second_cpu("/sys/devices/system/cpu/cpu1/online", "1");
    const auto allowed_cpus = [] {
        cpu_set_t cpus{};
        sched_getaffinity(0, sizeof(cpus), &cpus);
        return CPU_COUNT(&cpus);
    };
    const auto type_for = [&](const char* event) {
        chainpmu::event_set set({event});
        const auto costs = chainpmu::benchmark(set, [&] { ASSERT_EQ(allowed_cpus(), 1); },
                                               {.time_limit = std::chrono::milliseconds(10)});
        EXPECT_GT(costs.at(0).median, 0);
        return costs.at(0).midr;
    };
    const stay_on_cpu restored(0);
    const cpu_set_t both{{0b11}};
    ASSERT_EQ(sched_setaffinity(0, sizeof(both), &both), 0);

    EXPECT_EQ(type_for("instructions"), 0x410fd070U);
    EXPECT_EQ(type_for("chainpmu/inst_retired,core_type=0x41d03/"), 0x410fd030U);
    EXPECT_EQ(allowed_cpus(), 2);
    const stay_on_cpu chosen(0);
    EXPECT_EQ(type_for("instructions"), 0x410fd030U);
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
