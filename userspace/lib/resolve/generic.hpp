// SPDX-License-Identifier: MIT
// The events that perf names itself, on every architecture.
#pragma once

#include "event_spec.hpp"

#include <cstdint>
#include <map>
#include <optional>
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

// PERF_COUNT_SW_CGROUP_SWITCHES, which headers before Linux 5.13 lack.
inline constexpr std::uint64_t cgroup_switches = 11;

bool is_software(const event_spec& spec);

// Folded, without the module's prefix, and with one name for perf's synonyms.
std::string plain_name(std::string_view given);

// These two take a plain name.

// perf takes "l1d_miss" and many more for "l1_dcache_load_misses". A vendor may mean otherwise.
std::optional<std::string> cache_event_meant_by(const std::string& name);
// From "r8", "r0x8" or "0x8".
std::optional<std::uint64_t> raw_number(std::string_view name);

} // namespace chainpmu::detail
