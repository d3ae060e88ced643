// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/event_set.hpp>

#include <array>

namespace chainpmu {

// A fixed number of events, whose counts come back as an array. See event_set for the rules.
template <std::size_t Size>
class group {
public:
    using counts = std::array<count, Size>;

    template <std::convertible_to<event>... Events>
        requires(sizeof...(Events) == Size)
    explicit group(const options& options, Events&&... events)
        : set_({event(std::forward<Events>(events))...}, options)
    {
    }

    template <std::convertible_to<event>... Events>
        requires(sizeof...(Events) == Size)
    explicit group(Events&&... events) : group(options{}, std::forward<Events>(events)...)
    {
    }

    [[nodiscard]] const std::vector<event>& events() const noexcept { return set_.events(); }
    [[nodiscard]] const chainpmu::method& method() const noexcept { return set_.method(); }

    void start() { set_.start(); }
    void stop() { set_.stop(); }
    void reset() { set_.reset(); }

    [[nodiscard]] counts read() const
    {
        counts result;
        set_.read(result);
        return result;
    }

    template <std::invocable Callable>
    counts measure(Callable&& callable)
    {
        counts result;
        set_.measure(std::forward<Callable>(callable), result);
        return result;
    }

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
