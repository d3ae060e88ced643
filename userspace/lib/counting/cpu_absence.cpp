// SPDX-License-Identifier: MIT
#include "cpu_absence.hpp"

namespace chainpmu::detail {

std::uint64_t cpu_absence::due_ns() const
{
    const std::chrono::nanoseconds elapsed =
        started_ ? clock::now() - *started_ : clock::duration{};
    return enabled_ + lost_ + static_cast<std::uint64_t>(elapsed.count());
}

std::uint64_t cpu_absence::shortfall(const opened_events& opened, std::uint64_t due,
                                     std::uint64_t enabled) const
{
    // The clock of a live event moves between any two reads.
    const bool has_ended =
        lost_ > 0 || (started_ && due > enabled && opened.enabled_ns() == enabled);
    return has_ended ? excess(due, enabled) : 0;
}

std::uint64_t cpu_absence::lost_ns(const opened_events& opened) const
{
    const std::uint64_t due = due_ns();
    return shortfall(opened, due, opened.enabled_ns());
}

void cpu_absence::read(const opened_events& opened, std::span<totals> sums) const
{
    const std::uint64_t due = due_ns();
    opened.read(sums);

    const std::uint64_t lost = shortfall(opened, due, sums.front().enabled);
    for (totals& sum : sums) {
        sum.enabled += lost;
    }
}

void cpu_absence::set_running(const opened_events& opened, bool running)
{
    if (running && started_) {
        return;
    }

    lost_ = lost_ns(opened);
    if (lost_ == 0) {
        opened.set_running(running);
    }
    if (running) {
        started_ = clock::now();
    } else {
        started_.reset();
        enabled_ = opened.enabled_ns();
    }
}

} // namespace chainpmu::detail
