// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/count.hpp>
#include <chainpmu/detail/direct_reader.hpp>
#include <chainpmu/do_not_optimize.hpp>
#include <chainpmu/event.hpp>
#include <chainpmu/method.hpp>
#include <chainpmu/options.hpp>

#include <concepts>
#include <memory>
#include <span>
#include <vector>

namespace chainpmu {

namespace detail {
struct c_set;
class open_plan;
} // namespace detail

// Events that are chosen at run time and counted together. counter and group wrap it.
//
// Every span has one element for each event, in order; any other size throws EINVAL.
// No read allocates. Any thread may read(), but not while another calls a function that is not
// const.
class CHAINPMU_EXPORT event_set {
public:
    static constexpr std::size_t max_events = 128;

    // Opens 1 to max_events events, stopped. Throws:
    //   EINVAL   for too few or too many events, a wrong term, or options that contradict
    //   ENOENT   for an unknown or malformed name
    //   ENOTSUP  for an event that this CPU cannot count
    //   ENODEV   if there are no counters, or there is no such CPU
    //   ESRCH    if there is no such process
    //   EACCES   if kernel.perf_event_paranoid forbids it, or the process is another user's
    //   E2BIG    if the events do not all fit, and options.multiplex is false
    // and any other error of perf_event_open().
    explicit event_set(std::vector<event> events, const options& options = {});
    // Opens events that have been resolved already. Only the library's own code can make a plan.
    CHAINPMU_HIDDEN explicit event_set(const detail::open_plan& plan);

    // Each takes over the events of `other`, which may then only be assigned to or destroyed.
    event_set(event_set&& other) noexcept;
    event_set& operator=(event_set&& other) noexcept;
    // Closes the events.
    ~event_set();

    // The events that it was opened with, in order.
    [[nodiscard]] const std::vector<event>& events() const noexcept;
    // How it counts: on which PMU, and whether reads need a system call.
    [[nodiscard]] const chainpmu::method& method() const noexcept;

    // For target::cpu: for how long the set has been meant to count since that CPU went offline, or
    // zero if it has not. Such a set never counts again; open a new one once the CPU is back.
    [[nodiscard]] std::chrono::nanoseconds time_since_cpu_went_offline() const;

    // Starts counting, or goes on after stop(). For this_thread, throws EPERM in a forked child.
    void start();
    // Stops counting, and keeps what has been counted. Throws as start() does.
    void stop();
    // Makes counts and times start from zero, running or not.
    void reset();

    // Fills `counts` with what has been counted since opening or reset().
    void read(std::span<count> counts) const;
    // Replaces the result of an earlier read() with what has been counted since.
    void read_since(std::span<count> counts) const;

    // Calls `callable`, and fills `counts` with what was counted meanwhile. A stopped set is
    // started for that long. The callable's result is worked out and then dropped, so that the
    // compiler cannot delete the work. Its exceptions pass through.
    // For this_thread, throws EPERM in any other thread and in a forked child.
    template <std::invocable Callable>
    void measure(Callable&& callable, std::span<count> counts)
    {
        auto call = [&callable] { detail::call_and_keep_result(std::forward<Callable>(callable)); };
        measure_call([](void* context) { (*static_cast<decltype(call)*>(context))(); }, &call,
                     counts);
    }

    // Fills `counts` with the least that measure() counts around a callable that does nothing.
    // Throws as measure() does.
    void measure_overhead(std::span<count> counts);

private:
    friend class counter;
    friend struct detail::c_set;
    class CHAINPMU_HIDDEN state;

    CHAINPMU_HIDDEN event_set(const detail::open_plan& plan, std::vector<event>&& events,
                              bool subtract_overhead);

    // Every callable goes through this one function, so that the overhead is always the same.
    void measure_call(void (*call)(void*), void* context, std::span<count> counts);
    // The first event's, for the reads that programs inline. A move leaves it where it is.
    [[nodiscard]] detail::direct_reader& reader() const noexcept;

    std::unique_ptr<state> state_;
};

} // namespace chainpmu
