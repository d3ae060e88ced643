// SPDX-License-Identifier: MIT
// When to count through the kernel's own driver although the module is loaded.
//
// The perf core shares counters fairly among one driver's events, and not between two drivers. So
// where counters are short, events that need nothing of the module's join the other driver's.
#pragma once

#include "event_spec.hpp"
#include "machine/machine.hpp"

namespace chainpmu::detail {

// Whether the event names the module, or has a term such as "long".
bool needs_module(const event_spec& spec);

// Whether that driver is sound, and these events on the module would wait for its events or leave
// it no counter. `cpu_wide` is for events that count whole CPUs.
bool would_crowd(const machine& machine, const std::vector<event_spec>& specs, bool cpu_wide);

} // namespace chainpmu::detail
