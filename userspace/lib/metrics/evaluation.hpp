// SPDX-License-Identifier: MIT
// From counts to the value of a metric.
#pragma once

#include "metric.hpp"

#include <chainpmu/metrics.hpp>

namespace chainpmu::detail::metrics {

struct event_count {
    // By core::name_of().
    std::string event;
    // Scaled up to the whole time.
    std::optional<std::uint64_t> value{};
    double coverage = 0;
    // Why it has no value.
    std::string missing{};
};

// Events that were on the counters at the same times.
using count_group = std::vector<event_count>;

// Of one type of core.
struct counts {
    std::vector<count_group> groups;
    std::optional<double> seconds{};
};

// Sorts events into groups, for when only their running times tell which were together.
class count_sorter {
public:
    explicit count_sorter(std::vector<count_group>& groups) : groups_(groups) {}

    void add(event_count count, std::uint64_t running_ns);

private:
    std::vector<count_group>& groups_;
    std::optional<std::uint64_t> last_time_;
};

// From one group if any has all of its events, and otherwise with a note.
metric_value evaluate(const metric& metric, const counts& counts);

} // namespace chainpmu::detail::metrics
