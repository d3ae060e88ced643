// SPDX-License-Identifier: MIT
// What one call of a small piece of code costs.
//
//     std::cout << chainpmu::benchmark([&] { return hash(key); });
//     std::cout << chainpmu::benchmark([&] { data = shuffled; }, [&] { sort(data); });
#pragma once

#include <chainpmu/event_set.hpp>

#include <array>
#include <chrono>

namespace chainpmu {

// When benchmark() stops.
struct benchmark_options {
    // Once every median is known to within this share of itself, with 95% confidence...
    double precision = 0.01;
    // ...or else after this long. It always takes at least one batch.
    std::chrono::milliseconds time_limit{2000};

    // Room for later options. Leave it zero.
    std::array<std::uint64_t, 4> reserved{};
};

// One event's count for one call, without the cost of counting. Instructions and branches are also
// without those of the loop. A core overlaps that loop with the work, so cycles and times keep it:
// they are never below the cycle or two of an empty call.
struct cost_per_call {
    std::string event;
    // Over the batches of calls in which the event was counted all the time. Empty if there was
    // none.
    std::optional<double> median;
    // The distance between the quartiles.
    double spread = 0;
    std::uint64_t batches = 0;
    std::uint64_t calls_per_batch = 0;
    // False if the time ran out first.
    bool steady = false;
    // The type of core that it ran on: its MIDR without the revision, such as 0x410fd030 for a
    // Cortex-A53. Zero on other architectures.
    std::uint64_t midr = 0;

    // Room for later members.
    std::array<std::uint64_t, 3> reserved{};
};

// Prints a line for each, such as "cycles  41.25 per call, spread 0.5", and one for the core.
CHAINPMU_EXPORT std::ostream& operator<<(std::ostream& out,
                                         const std::vector<cost_per_call>& costs);

namespace detail {

// Each makes `calls` calls.
using batch = void (*)(void* context, std::uint64_t calls);

// Not inlined, so that the loop around nothing is the same code as the loop around anything.
template <typename Callable>
[[gnu::noinline]] void call_repeatedly(void* context, std::uint64_t calls)
{
    Callable& callable = *static_cast<Callable*>(context);
#pragma GCC unroll 1
    for (; calls > 0; --calls) {
        call_and_keep_result(callable);
        asm volatile("" : : : "memory");
    }
}

struct empty_call {
    void operator()() const noexcept {}
};

} // namespace detail

// What the templates below call. Throws EINVAL for options that are out of range.
CHAINPMU_EXPORT std::vector<cost_per_call> benchmark_batches(event_set& events, detail::batch work,
                                                             void* context, detail::batch nothing,
                                                             const benchmark_options& options);
CHAINPMU_EXPORT std::vector<cost_per_call>
benchmark_batches(event_set& events, detail::batch set_up, void* set_up_context, detail::batch work,
                  void* context, detail::batch nothing, const benchmark_options& options);

// Calls `callable` in batches until the result is steady, and returns a cost for each event. Its
// result is kept alive; pass its inputs through do_not_optimize(). Throws as measure() does.
// Where there are several types of core, the thread stays meanwhile on the fastest that it may use
// and that counts the events. To choose another, set its affinity first.
template <std::invocable Callable>
std::vector<cost_per_call> benchmark(event_set& events, Callable callable,
                                     const benchmark_options& options = {})
{
    return benchmark_batches(events, detail::call_repeatedly<Callable>, &callable,
                             detail::call_repeatedly<detail::empty_call>, options);
}

// The same for a callable that uses up its input, as a sort does. `set_up` runs before each call,
// and is not counted. Each call is counted by itself, so on a core that overlaps it with the reads,
// the cycles of a very short one are only a guide. Start the events first, or each call costs two
// system calls.
template <std::invocable SetUp, std::invocable Callable>
std::vector<cost_per_call> benchmark(event_set& events, SetUp set_up, Callable callable,
                                     const benchmark_options& options = {})
{
    return benchmark_batches(events, detail::call_repeatedly<SetUp>, &set_up,
                             detail::call_repeatedly<Callable>, &callable,
                             detail::call_repeatedly<detail::empty_call>, options);
}

// Both for cycles and instructions in user mode.
template <std::invocable Callable>
std::vector<cost_per_call> benchmark(Callable callable, const benchmark_options& options = {})
{
    event_set events(std::vector<event>{"cycles", "instructions"});
    return benchmark(events, std::move(callable), options);
}

template <std::invocable SetUp, std::invocable Callable>
std::vector<cost_per_call> benchmark(SetUp set_up, Callable callable,
                                     const benchmark_options& options = {})
{
    event_set events(std::vector<event>{"cycles", "instructions"});
    events.start();
    return benchmark(events, std::move(set_up), std::move(callable), options);
}

} // namespace chainpmu
