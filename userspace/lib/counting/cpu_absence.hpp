// SPDX-License-Identifier: MIT
// When a CPU goes offline the kernel ends its events for good. Their clocks stop too, so that their
// counts look complete. This finds out, and keeps the time from then on.
#pragma once

#include "opened_events.hpp"

#include <chrono>

namespace chainpmu::detail {

class cpu_absence {
public:
    // Each takes the place of the same function of `opened`, which must count a whole CPU.
    void set_running(const opened_events& opened, bool running);
    // The time that was lost is part of `enabled`.
    void read(const opened_events& opened, std::span<totals> sums) const;

    // For how long the events have been meant to count since the kernel ended them.
    [[nodiscard]] std::uint64_t lost_ns(const opened_events& opened) const;

private:
    using clock = std::chrono::steady_clock;

    // Never more than the kernel has, unless the events have ended or its clock is slower.
    [[nodiscard]] std::uint64_t due_ns() const;
    [[nodiscard]] std::uint64_t shortfall(const opened_events& opened, std::uint64_t due,
                                          std::uint64_t enabled) const;

    // Empty while stopped.
    std::optional<clock::time_point> started_;
    // At the last stop.
    std::uint64_t enabled_ = 0;
    std::uint64_t lost_ = 0;
};

} // namespace chainpmu::detail
