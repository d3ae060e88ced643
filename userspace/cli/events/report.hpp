// SPDX-License-Identifier: MIT
// What each of the commands prints: as text or CSV in as_text.cpp, and as JSON in as_json.cpp.
#pragma once

#include "diff.hpp"
#include "selection.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace chainpmu::cli::events {

using event_rows = std::vector<model_event>;

std::string list_as_text(const selection& from, const event_rows& events);
std::string list_as_csv(const event_rows& events);
std::string list_as_json(const selection& from, const event_rows& events);

std::string show_as_text(const selection& from, const event_rows& events);
std::string show_as_json(const event_rows& events);

std::string diff_as_text(const comparison& lists);
std::string diff_as_csv(const comparison& lists);
std::string diff_as_json(const comparison& lists);

std::string probe_as_text(const selection& from, const event_rows& events,
                          const std::vector<std::string>& workloads);
std::string probe_as_csv(const event_rows& events, const std::vector<std::string>& workloads);
std::string probe_as_json(const selection& from, const event_rows& events,
                          const std::vector<std::string>& workloads);

inline std::ptrdiff_t total_of(const event_rows& events, probe_result result)
{
    return std::count_if(events.begin(), events.end(),
                         [&](const model_event& event) { return event.entry.probed == result; });
}

} // namespace chainpmu::cli::events
