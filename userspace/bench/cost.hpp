// SPDX-License-Identifier: MIT
// The costs that are measured.
#pragma once

#include "tally.hpp"

#include <linux/perf_event.h>

#include <algorithm>
#include <cstddef>
#include <limits>

namespace bench {

enum class driver { software, in_tree, chainpmu };

// An enabled event that counts user mode.
perf_event_attr make_attr(driver which, std::uint64_t event);

inline constexpr cost unmeasured{std::numeric_limits<double>::infinity()};

inline cost cheaper(const cost& one, const cost& other)
{
    return one.instructions < other.instructions ? one : other;
}

// From `meter`, which never goes back: the cheapest of several batches, less an empty loop.
cost cost_per_call(int calls, auto meter, auto operation)
{
    const auto cheapest_batch = [&](auto body) {
        cost least = unmeasured;
        for (int batch = 0; batch < 5; ++batch) {
            const cost start = meter();
            for (int call = 0; call < calls; ++call) {
                body();
                asm volatile("" ::: "memory");
            }
            least = cheaper(least, meter() - start);
        }
        return least / calls;
    };
    return cheapest_batch(operation) - cheapest_batch([] {});
}

// What happens on the CPU while a task is switched out.
enum class meanwhile { nothing, timer_interrupt, counted_task };

// A switch out and in again, of a task that has a group of four events.
cost context_switch(driver which, meanwhile between, bool direct_reader = false);
cost read_system_call(driver which, bool is_long);

// One sample, with its interrupt, as perf record takes it: of cycles, or of the software clock.
cost sample(driver which);

// By the board's clock, for all of finit_module(). The module must be in the current folder.
double microseconds_to_load();

// Expiries of the module's timer in a second, with one event running.
double timer_wake_ups(std::uint64_t event, bool is_long);

// The instructions of these are those in user mode.
cost libperf_read(driver which);
cost papi_read();
cost library_value(bool chained);
cost library_value_from_c();
cost library_read();

// What measure() counts of its own: the most that any of so many events sees.
double library_measure_overhead(std::size_t events);

// A new thread's first pass through a region of a profile with two events, and any later one.
cost first_region();
cost later_region();
// The heap that stays in use for each thread that has come and gone.
double bytes_per_finished_thread(bool merged);

} // namespace bench
