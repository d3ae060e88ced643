// SPDX-License-Identifier: MIT
// From an event's name to its perf_event_attr.
#pragma once

#include "machine.hpp"

#include <chainpmu/catalogue.hpp>

namespace chainpmu::detail {

bool is_software(const event& event);

bool kernel_supports(const perf_event_attr& attr);

// The PMUs on each of which to open these events: none for software events, and otherwise the best,
// or those that the events name. Where one perf event cannot count a name on all of a PMU's types
// of core, that PMU comes once for each type, with the CPUs of that type.
std::vector<pmu> pmus_for(const std::vector<event>& with_modifiers, const machine& machine,
                          const open_check& opens = kernel_supports);

// Sets type and the config words. `core` is null on a machine with no core PMU.
perf_event_attr resolve(const event& event, const pmu* core);

std::vector<std::string> known_names(const std::vector<pmu>& cores);

// generic_events() and event_caveat(), for any machine.
std::vector<catalogue_entry> generic_entries(const machine& machine);
std::string caveat_of(const event& event, const machine& machine);

} // namespace chainpmu::detail
