// SPDX-License-Identifier: MIT
// The events to which Arm's architecture gives a number.
#pragma once

#include <chainpmu/catalogue.hpp>

#include <span>

namespace chainpmu::detail {

struct architected_event {
    std::uint16_t number;
    std::string_view name;
    std::string_view description;

    [[nodiscard]] catalogue_entry to_entry() const;
};

// In the order of their numbers.
std::span<const architected_event> architected_events();

// Whether sysfs lists the event exactly when the PMCEID registers claim it.
bool can_be_advertised(std::uint64_t number);

} // namespace chainpmu::detail
