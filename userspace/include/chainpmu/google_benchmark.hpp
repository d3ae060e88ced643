// SPDX-License-Identifier: MIT
// Counts per iteration in Google Benchmark's table. Link with that library too.
//
//     void sorting(benchmark::State& state)
//     {
//         chainpmu::count_iterations(state, {"cycles", "instructions"}, [&] {
//             state.PauseTiming();
//             data = shuffled;
//             state.ResumeTiming();
//             sort(data);
//         });
//     }
#pragma once

#include <benchmark/benchmark.h>
#include <chainpmu/event_set.hpp>

#include <algorithm>
#include <system_error>
#include <utility>

namespace chainpmu {
namespace detail {

// Adds up what this thread counts in the stretches for which Google Benchmark's timer runs.
class timed_stretches {
public:
    timed_stretches(::benchmark::State& state, const event_set& set)
        : state_(state), set_(set), stretch_(set.events().size()), sums_(stretch_.size()),
          outer_(std::exchange(current, this))
    {
    }
    timed_stretches(const timed_stretches&) = delete;
    timed_stretches& operator=(const timed_stretches&) = delete;
    ~timed_stretches() { current = outer_; }

    // These two are not inlined, so that a pause costs the same wherever it is.

    [[gnu::noinline]] static void timer_resumed()
    {
        if (current != nullptr) {
            current->is_running_ = true;
            current->set_.read(current->stretch_);
        }
    }

    [[gnu::noinline]] static void timer_paused()
    {
        if (current != nullptr && current->is_running_) {
            current->set_.read_since(current->stretch_);
            current->end_stretch(true);
        }
    }

    // Ends the last stretch.
    const std::vector<count>& finish()
    {
        if (is_running_) {
            set_.read_since(stretch_);
            end_stretch(false);
        }
        return sums_;
    }

private:
    void end_stretch(bool is_pause)
    {
        is_running_ = false;
        if (is_measuring_pause_) {
            return;
        }
        if (is_pause && pause_cost_.empty()) {
            measure_pause();
        }
        for (std::size_t index = 0; index < sums_.size(); ++index) {
            const count& more = stretch_[index];
            count& sum = sums_[index];
            if (more.value) {
                const std::uint64_t own = is_pause ? pause_cost_[index].value_or(0) : 0;
                sum.value = sum.value.value_or(0) + *more.value - std::min(own, *more.value);
            }
            sum.enabled += more.enabled;
            sum.running += more.running;
        }
    }

    // We hear of a pause only once PauseTiming() has read its clocks. That is no part of the body,
    // and an empty stretch shows what it counts. The timer can be used only inside the loop.
    void measure_pause()
    {
        constexpr int rounds = 4;
        const std::vector<count> interrupted = stretch_;
        pause_cost_.resize(sums_.size());

        is_measuring_pause_ = true;
        for (int round = 0; round < rounds; ++round) {
            state_.ResumeTiming();
            timer_resumed();
            state_.PauseTiming();
            timer_paused();
            for (std::size_t index = 0; index < sums_.size(); ++index) {
                std::optional<std::uint64_t>& least = pause_cost_[index];
                if (stretch_[index].coverage() == 1 && (!least || stretch_[index].value < least)) {
                    least = stretch_[index].value;
                }
            }
        }
        is_measuring_pause_ = false;
        stretch_ = interrupted;
    }

    static inline thread_local timed_stretches* current = nullptr;

    ::benchmark::State& state_;
    const event_set& set_;
    std::vector<count> stretch_;
    std::vector<count> sums_;
    std::vector<std::optional<std::uint64_t>> pause_cost_;
    timed_stretches* outer_;
    bool is_running_ = false;
    bool is_measuring_pause_ = false;
};

} // namespace detail

// Runs the loop over `state` with `callable` as its body, and adds a column for each event that
// was counted. One that had to take turns is scaled up. The body's result is kept alive. If the
// events cannot be opened, the benchmark is skipped with the cause.
// Nothing is counted between PauseTiming() and ResumeTiming(), in code that follows this header.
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
    set->start();

    detail::timed_stretches stretches(state, *set);
    detail::timed_stretches::timer_resumed();
    for ([[maybe_unused]] auto iteration : state) {
        detail::call_and_keep_result(callable);
    }
    const std::vector<count>& counts = stretches.finish();

    for (std::size_t index = 0; index < counts.size(); ++index) {
        if (const std::optional<std::uint64_t> estimate = counts[index].scaled()) {
            state.counters[set->events()[index].name()] = ::benchmark::Counter(
                static_cast<double>(*estimate), ::benchmark::Counter::kAvgIterations);
        }
    }
}

} // namespace chainpmu

// Google Benchmark has no hook for a pause, and does not tell whether its timer runs. Outside
// count_iterations() these add nothing. To declare a function of either name, #undef it first.
#define PauseTiming() PauseTiming(), ::chainpmu::detail::timed_stretches::timer_paused()
#define ResumeTiming() ResumeTiming(), ::chainpmu::detail::timed_stretches::timer_resumed()
