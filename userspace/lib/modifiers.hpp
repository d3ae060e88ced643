// SPDX-License-Identifier: MIT
// perf's letters after an event's name, as in "cycles:u".
#pragma once

#include <chainpmu/event.hpp>

#include <linux/perf_event.h>

namespace chainpmu::detail {

inline std::string modifiers_of(const event& event)
{
    const std::size_t colon = event.name().find_last_not_of("ukhGHI");
    const bool has_some = colon != std::string::npos && event.name()[colon] == ':';
    return has_some ? event.name().substr(colon + 1) : "";
}

inline event without_modifiers(const event& event)
{
    return modifiers_of(event).empty() ? event.name()
                                       : event.name().substr(0, event.name().rfind(':'));
}

// Naming some of a family leaves out its other members.
inline void apply_modifiers(const std::string& modifiers, perf_event_attr& attr)
{
    const auto has = [&](const char* letters) {
        return modifiers.find_first_of(letters) != std::string::npos;
    };

    if (has("ukh")) {
        attr.exclude_user = has("u") ? 0 : 1;
        attr.exclude_kernel = has("k") ? 0 : 1;
        attr.exclude_hv = has("h") ? 0 : 1;
    }
    if (has("GH")) {
        attr.exclude_guest = has("G") ? 0 : 1;
        attr.exclude_host = has("H") ? 0 : 1;
    }
    attr.exclude_idle = has("I") ? 1 : 0;
}

} // namespace chainpmu::detail
