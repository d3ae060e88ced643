// SPDX-License-Identifier: MIT
// Sums and differences of counts, and when the result has no value.
#pragma once

#include <chainpmu/count.hpp>

#include <algorithm>

namespace chainpmu::detail {

// An event as the kernel reports it. Left uninitialised, since arrays of it are on hot paths.
struct totals {
    std::uint64_t events;
    std::uint64_t enabled;
    std::uint64_t running;
};

// Times from the mapped page and from read() round differently, so one can seem to go back.
constexpr std::uint64_t excess(std::uint64_t value, std::uint64_t over) noexcept
{
    return value > over ? value - over : 0;
}

// One task on another cluster: it was enabled on both all the time, and ran on one at a time.
constexpr void add_cluster(totals& task, const totals& cluster) noexcept
{
    task.events += cluster.events;
    task.enabled = std::max(task.enabled, cluster.enabled);
    task.running += cluster.running;
}

constexpr void add_task(totals& sum, const totals& task) noexcept
{
    sum.events += task.events;
    sum.enabled += task.enabled;
    sum.running += task.running;
}

constexpr totals totals_of(const count& count) noexcept
{
    return {count.value.value_or(0), static_cast<std::uint64_t>(count.enabled.count()),
            static_cast<std::uint64_t>(count.running.count())};
}

constexpr totals difference(const totals& end, const totals& start) noexcept
{
    return {excess(end.events, start.events), excess(end.enabled, start.enabled),
            excess(end.running, start.running)};
}

// An interval too short for the clock has a value, provided that the event has run at all.
// Times that differ by no more than `slack` are taken as equal.
constexpr count to_count(totals interval, bool has_ever_run, std::uint64_t slack = 0) noexcept
{
    const bool ran =
        interval.events > 0 || interval.running > 0 || (interval.enabled == 0 && has_ever_run);

    if (ran && interval.enabled <= interval.running + slack) {
        interval.enabled = interval.running;
    }
    return {ran ? std::optional(interval.events) : std::nullopt,
            std::chrono::nanoseconds(interval.enabled), std::chrono::nanoseconds(interval.running)};
}

} // namespace chainpmu::detail
