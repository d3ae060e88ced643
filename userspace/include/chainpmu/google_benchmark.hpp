// SPDX-License-Identifier: MIT
// Counts per iteration in Google Benchmark's table. Link with that library too.
//
//     void sum(benchmark::State& state)
//     {
//         chainpmu::count_iterations(state, {"cycles", "instructions"}, [&] { return add(data); });
//     }
#pragma once

#include <benchmark/benchmark.h>
#include <chainpmu/event_set.hpp>

#include <system_error>

namespace chainpmu {

// Runs the loop over `state` with `callable` as its body, and adds a column for each event that
// was counted. One that had to take turns is scaled up. The body's result is kept alive. If the
// events cannot be opened, the benchmark is skipped with the cause.
template <std::invocable Callable>
void count_iterations(::benchmark::State& state, std::vector<event> events, Callable callable,
                      const options& options = {})
{
    std::optional<event_set> set;
    try {
        set.emplace(std::move(events), options);
    } catch (const std::system_error& error) {
        state.SkipWithError(error.what());
        return;
    }

    std::vector<count> counts(set->events().size());
    set->start();
    set->measure(
        [&] {
            for ([[maybe_unused]] auto iteration : state) {
                detail::call_and_keep_result(callable);
            }
        },
        counts);

    for (std::size_t index = 0; index < counts.size(); ++index) {
        if (const std::optional<std::uint64_t> estimate = counts[index].scaled()) {
            state.counters[set->events()[index].name()] = ::benchmark::Counter(
                static_cast<double>(*estimate), ::benchmark::Counter::kAvgIterations);
        }
    }
}

} // namespace chainpmu
