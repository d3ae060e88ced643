// SPDX-License-Identifier: MIT
// What is published of each design of core. A PMU cannot advertise its width or most numbers above
// 0x3f, and counts from another machine come without their PMU.
#pragma once

#include <cstdint>
#include <string_view>

namespace chainpmu::detail::metrics {

struct design {
    // Of the events that our own formulas use.
    [[nodiscard]] bool has_event(std::uint64_t number) const;

    // As in machine/arm_cores.cpp.
    std::string_view name;
    // The sets of events in designs.cpp.
    unsigned int event_sets;
    // The instructions that it decodes in a cycle. Only for cores without slot events.
    std::uint64_t width = 0;
    // For where caps/slots reads 0, as in most guests.
    std::uint64_t slots = 0;
};

// Null if nothing is known of it.
const design* design_named(std::string_view name);

} // namespace chainpmu::detail::metrics
