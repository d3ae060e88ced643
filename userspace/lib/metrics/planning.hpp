// SPDX-License-Identifier: MIT
// Which events go on the counters together.
#pragma once

#include "metric.hpp"

namespace chainpmu::detail::metrics {

using event_names = std::vector<std::string>;

// Few groups, such that one has all the events of each metric without an obstacle. Only a metric
// that is too large by itself makes a group of more than `counters`.
std::vector<event_names> plan_groups(std::span<const metric> metrics, std::size_t counters);

// Cycles have a counter of their own, and the kernel's events need none.
std::size_t counters_needed(const event_names& events);

} // namespace chainpmu::detail::metrics
