// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/event_set.hpp>

namespace chainpmu {

// Counts one event. It wraps an event_set, whose functions say what these throw, and in which
// threads they may be called.
class counter {
public:
    // Opens the event for the calling thread, in user mode, stopped.
    explicit counter(chainpmu::event event) : counter(options{}, std::move(event)) {}

    // Opens the event as `options` say, stopped.
    counter(const options& options, chainpmu::event event)
        : set_({std::move(event)}, options), reader_(&set_.reader())
    {
    }

    // The event that it was opened with.
    [[nodiscard]] const chainpmu::event& event() const noexcept { return set_.events().front(); }
    // How it counts.
    [[nodiscard]] const chainpmu::method& method() const noexcept { return set_.method(); }

    // Starts counting, or goes on after stop().
    void start() { set_.start(); }
    // Stops counting, and keeps what has been counted.
    void stop() { set_.stop(); }
    // Makes counts and times start from zero, running or not.
    void reset() { set_.reset(); }

    // Returns what has been counted since opening or reset().
    [[nodiscard, gnu::always_inline]] count read() const
    {
        std::uint64_t value = 0;
        detail::times times{};
        if (detail::try_quick_count(*reader_, value, times)) [[likely]] {
            return {value, std::chrono::nanoseconds(times.enabled),
                    std::chrono::nanoseconds(times.running)};
        }
        // Member by member, or the compiler would keep the quick result in memory as well.
        const count slow = read_slowly();
        if (!slow.value) {
            return {std::nullopt, slow.enabled, slow.running};
        }
        return {slow.value.value_or(0), slow.enabled, slow.running};
    }

    // The same as read().value, and the cheapest read there is.
    [[nodiscard, gnu::always_inline]] std::optional<std::uint64_t> value() const
    {
        std::uint64_t value = 0;
        if (detail::try_quick_value(*reader_, value)) [[likely]] {
            return value;
        }
        return read_slowly().value;
    }

    // Calls `callable`, and returns what was counted meanwhile. If stopped, starts for that long.
    template <std::invocable Callable>
    count measure(Callable&& callable)
    {
        count result;
        set_.measure(std::forward<Callable>(callable), {&result, 1});
        return result;
    }

    // Returns the least that measure() counts around a callable that does nothing.
    [[nodiscard]] count measure_overhead()
    {
        count result;
        set_.measure_overhead({&result, 1});
        return result;
    }

private:
    [[nodiscard, gnu::noinline]] count read_slowly() const
    {
        count result;
        set_.read({&result, 1});
        return result;
    }

    event_set set_;
    detail::direct_reader* reader_;
};

} // namespace chainpmu
