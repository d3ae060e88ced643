// SPDX-License-Identifier: MIT
// The names of Arm cores, and which of them are one design.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace chainpmu::detail {

struct arm_core {
    // The implementer and the part number.
    std::uint32_t core_type;
    std::string_view name;
    // The core whose PMU it has, if it is that core under another name.
    std::string_view design{};
};

std::span<const arm_core> arm_cores();

// These give null if there is none.
const arm_core* arm_core_of_type(std::uint32_t core_type);
// From "Cortex-A76", "cortex_a76" or "a76".
const arm_core* arm_core_named(std::string_view name);
// From the part number alone, which /proc/cpuinfo shows. Null also if two vendors use it.
const arm_core* arm_core_of_part(std::uint64_t part);

} // namespace chainpmu::detail
