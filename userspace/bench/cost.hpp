// SPDX-License-Identifier: MIT
// Costs in instructions, on a board where a nanosecond is one instruction.
#pragma once

#include <linux/perf_event.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>

namespace bench {

enum class driver { software, in_tree, chainpmu };

// An enabled event that counts user mode.
perf_event_attr make_attr(driver which, std::uint64_t event);

// From `meter`, which never goes back: the least of several batches, less an empty loop.
double cost_per_call(int calls, auto meter, auto operation)
{
    const auto cheapest_batch = [&](auto body) {
        auto least = std::numeric_limits<std::uint64_t>::max();
        for (int batch = 0; batch < 5; ++batch) {
            const std::uint64_t start = meter();
            for (int call = 0; call < calls; ++call) {
                body();
                asm volatile("" ::: "memory");
            }
            least = std::min(least, meter() - start);
        }
        return static_cast<double>(least) / calls;
    };
    return cheapest_batch(operation) - cheapest_batch([] {});
}

// Includes the kernel, and in a guest the host.
inline std::uint64_t all_instructions()
{
    return static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
}

// A switch out and in again, of a task that has a group of four events.
double context_switch(driver which, bool direct_reader = false);
double read_system_call(driver which, bool is_long);

// One sample of cycles, with its interrupt, as perf record takes it.
double sample(driver which);

// Expiries of the module's timer in a second, with one event running.
double timer_wake_ups(std::uint64_t event, bool is_long);

// These are in user-mode instructions.
double libperf_read(driver which);
double library_value(bool chained);
double library_read();
double library_measure_overhead();

} // namespace bench
