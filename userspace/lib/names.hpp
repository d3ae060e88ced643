// SPDX-License-Identifier: MIT
// From an event's name to its perf_event_attr.
#pragma once

#include "machine.hpp"

#include <chainpmu/event.hpp>

namespace chainpmu::detail {

bool is_software(const event& event);

// Sets type and the config words. `core` is null on a machine with no core PMU.
perf_event_attr resolve(const event& event, const pmu* core);

std::vector<std::string> known_names(const std::vector<pmu>& cores);

} // namespace chainpmu::detail
