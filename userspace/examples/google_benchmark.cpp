// SPDX-License-Identifier: MIT
// Adds counts per iteration to Google Benchmark's table.
#include <chainpmu/google_benchmark.hpp>

#include <numeric>

namespace {

void sum(benchmark::State& state)
{
    const std::vector<int> data(static_cast<std::size_t>(state.range(0)), 1);

    chainpmu::count_iterations(state, {"cycles", "instructions"},
                               [&] { return std::accumulate(data.begin(), data.end(), 0); });
}

BENCHMARK(sum)->Range(64, 4096);

} // namespace

BENCHMARK_MAIN();
