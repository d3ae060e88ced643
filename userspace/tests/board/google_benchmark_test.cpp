// SPDX-License-Identifier: MIT
#include "support.hpp"

#include <chainpmu/google_benchmark.hpp>

namespace {

class last_run : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override { counters = runs.back().counters; }

    benchmark::UserCounters counters;
};

benchmark::UserCounters columns_of(auto function)
{
    last_run reporter;
    benchmark::ClearRegisteredBenchmarks();
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
    benchmark::RegisterBenchmark("test", function)->Iterations(100);
    benchmark::RunSpecifiedBenchmarks(&reporter, ".");
    return reporter.counters;
}

// For the body's own calls, and its share of starting and stopping the timer.
constexpr double slack = 100;

TEST(GoogleBenchmark, GetsTheCountOfOneIteration)
{
    const benchmark::UserCounters columns = columns_of([](benchmark::State& state) {
        chainpmu::count_iterations(state, {"instructions"}, [] { spin(2); });
    });
    EXPECT_NEAR(columns.at("instructions"), 2 * loop_length, slack);
}

TEST(GoogleBenchmark, CountsNothingWhileTimingIsPaused)
{
    for (const bool direct : {false, true}) {
        const std::optional<setting> user_access = set_user_access(direct);
        const benchmark::UserCounters columns = columns_of([](benchmark::State& state) {
            chainpmu::count_iterations(state, {"instructions"}, [&] {
                for (int pause = 0; pause < 3; ++pause) {
                    state.PauseTiming();
                    spin(20);
                    state.ResumeTiming();
                    spin(1);
                }
            });
        });
        EXPECT_NEAR(columns.at("instructions"), 3 * loop_length, slack) << direct;
    }
}

TEST(GoogleBenchmark, PausesAsBeforeOutsideTheAdapter)
{
    const benchmark::UserCounters columns = columns_of([](benchmark::State& state) {
        for ([[maybe_unused]] auto iteration : state) {
            state.PauseTiming();
            state.counters["pauses"].value += 1;
            state.ResumeTiming();
        }
    });
    EXPECT_EQ(columns.at("pauses"), 100);
}

TEST(GoogleBenchmark, HasNoColumnForAnUnknownEvent)
{
    bool has_failed = false;
    EXPECT_TRUE(columns_of([&](benchmark::State& state) {
                    chainpmu::count_iterations(state, {"no_such_event"}, [] {});
                    has_failed = !state.KeepRunning();
                }).empty());
    EXPECT_TRUE(has_failed);
}

} // namespace
