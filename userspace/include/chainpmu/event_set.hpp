// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/count.hpp>
#include <chainpmu/detail/direct_reader.hpp>
#include <chainpmu/event.hpp>
#include <chainpmu/method.hpp>
#include <chainpmu/options.hpp>

#include <concepts>
#include <memory>
#include <span>
#include <vector>

namespace chainpmu {

// Events that are chosen at run time and counted together. counter and group wrap it.
//
// It opens stopped. Every span has one element for each event, in order. No read allocates.
// Any thread may read(), but not while another calls a function that is not const.
class CHAINPMU_EXPORT event_set {
public:
    static constexpr std::size_t max_events = 128;

    explicit event_set(std::vector<event> events, const options& options = {});
    event_set(event_set&& other) noexcept;
    event_set& operator=(event_set&& other) noexcept;
    ~event_set();

    [[nodiscard]] const std::vector<event>& events() const noexcept;
    [[nodiscard]] const chainpmu::method& method() const noexcept;

    void start();
    void stop();
    // Makes counts and times start from zero, running or not.
    void reset();

    // What has been counted since opening or reset().
    void read(std::span<count> counts) const;
    // Replaces the result of an earlier read() with what has been counted since.
    void read_since(std::span<count> counts) const;

    // What is counted while callable runs. A stopped set is started for that long.
    // For this_thread, only that thread may call it.
    template <std::invocable Callable>
    void measure(Callable&& callable, std::span<count> counts)
    {
        auto call = [&callable] { static_cast<void>(std::forward<Callable>(callable)()); };
        measure_call([](void* context) { (*static_cast<decltype(call)*>(context))(); }, &call,
                     counts);
    }

    // The least that measure() counts around a callable that does nothing.
    void measure_overhead(std::span<count> counts);

private:
    friend class counter;
    class CHAINPMU_HIDDEN state;

    // Every callable goes through this one function, so that the overhead is always the same.
    void measure_call(void (*call)(void*), void* context, std::span<count> counts);
    [[nodiscard]] detail::direct_reader* first_reader() const noexcept;

    std::unique_ptr<state> state_;
};

} // namespace chainpmu
