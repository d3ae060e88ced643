// SPDX-License-Identifier: MIT
// The events that perf names itself, on every architecture.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace chainpmu::detail {

struct generic_event {
    // As perf spells it.
    std::string name;
    std::uint32_t type;
    std::uint64_t config;
    std::string description;
};

// By folded name.
const std::map<std::string, generic_event>& generic_names();

} // namespace chainpmu::detail
