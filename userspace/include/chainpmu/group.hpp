// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/event_set.hpp>

#include <array>

namespace chainpmu {

// Counts a fixed number of events together. Their counts come back as an array, in the same order.
// It wraps an event_set, whose functions say what these throw, and in which threads they may be
// called.
template <std::size_t Size>
class group {
public:
    using counts = std::array<count, Size>;

    // Opens the events as `options` say, stopped.
    template <std::convertible_to<event>... Events>
        requires(sizeof...(Events) == Size)
    explicit group(const options& options, Events&&... events)
        : set_({event(std::forward<Events>(events))...}, options)
    {
    }

    // Opens the events for the calling thread, in user mode, stopped.
    template <std::convertible_to<event>... Events>
        requires(sizeof...(Events) == Size)
    explicit group(Events&&... events) : group(options{}, std::forward<Events>(events)...)
    {
    }

    // The events that it was opened with, in order.
    [[nodiscard]] const std::vector<event>& events() const noexcept { return set_.events(); }
    // How it counts.
    [[nodiscard]] const chainpmu::method& method() const noexcept { return set_.method(); }

    // Starts counting, or goes on after stop().
    void start() { set_.start(); }
    // Stops counting, and keeps what has been counted.
    void stop() { set_.stop(); }
    // Makes counts and times start from zero, running or not.
    void reset() { set_.reset(); }

    // Returns what has been counted since opening or reset().
    [[nodiscard]] counts read() const
    {
        counts result;
        set_.read(result);
        return result;
    }

    // Calls `callable`, and returns what was counted meanwhile. If stopped, starts for that long.
    template <std::invocable Callable>
    counts measure(Callable&& callable)
    {
        counts result;
        set_.measure(std::forward<Callable>(callable), result);
        return result;
    }

    // Returns the least that measure() counts around a callable that does nothing.
    [[nodiscard]] counts measure_overhead()
    {
        counts result;
        set_.measure_overhead(result);
        return result;
    }

private:
    event_set set_;
};

template <std::convertible_to<event>... Events>
group(Events&&...) -> group<sizeof...(Events)>;

template <std::convertible_to<event>... Events>
group(const options&, Events&&...) -> group<sizeof...(Events)>;

} // namespace chainpmu
