// SPDX-License-Identifier: MIT
// Adds counts per iteration to Google Benchmark's table.
#include <benchmark/benchmark.h>
#include <chainpmu/chainpmu.hpp>

#include <numeric>

namespace {

void sum(benchmark::State& state)
try {
    const std::vector<int> data(static_cast<std::size_t>(state.range(0)), 1);
    chainpmu::group counters{"cycles", "instructions"};

    const auto counts = counters.measure([&] {
        for ([[maybe_unused]] auto iteration : state) {
            benchmark::DoNotOptimize(std::accumulate(data.begin(), data.end(), 0));
        }
    });

    for (std::size_t index = 0; index < counts.size(); ++index) {
        if (const auto estimate = counts[index].scaled()) {
            state.counters[counters.events()[index].name()] = benchmark::Counter(
                static_cast<double>(*estimate), benchmark::Counter::kAvgIterations);
        }
    }
} catch (const std::exception& error) {
    state.SkipWithError(error.what());
}

BENCHMARK(sum)->Range(64, 4096);

} // namespace

BENCHMARK_MAIN();
