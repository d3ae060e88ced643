// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/event_set.hpp>

namespace chainpmu {

// One event. See event_set for the rules.
class counter {
public:
    explicit counter(chainpmu::event event) : counter(options{}, std::move(event)) {}

    counter(const options& options, chainpmu::event event)
        : set_({std::move(event)}, options), reader_(set_.first_reader())
    {
    }

    [[nodiscard]] const chainpmu::event& event() const noexcept { return set_.events().front(); }
    [[nodiscard]] const chainpmu::method& method() const noexcept { return set_.method(); }

    void start() { set_.start(); }
    void stop() { set_.stop(); }
    void reset() { set_.reset(); }

    [[nodiscard]] count read() const
    {
        count result;
        set_.read({&result, 1});
        return result;
    }

    // The same as read().value, and the cheapest read there is.
    [[nodiscard, gnu::always_inline]] std::optional<std::uint64_t> value() const
    {
        std::uint64_t value = 0;
        if (reader_->try_read(value)) [[likely]] {
            return value;
        }
        return read().value;
    }

    template <std::invocable Callable>
    count measure(Callable&& callable)
    {
        count result;
        set_.measure(std::forward<Callable>(callable), {&result, 1});
        return result;
    }

    [[nodiscard]] count measure_overhead()
    {
        count result;
        set_.measure_overhead({&result, 1});
        return result;
    }

private:
    event_set set_;
    detail::direct_reader* reader_;
};

} // namespace chainpmu
