// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/detail/export.hpp>

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace chainpmu {

// Something to count. It is looked up when a handle opens it.
class CHAINPMU_EXPORT event {
public:
    // Each takes a name, unchecked: "cycles", "L1-dcache-load-misses", "inst_retired",
    // "page-faults", "r08" or "0x08"; a name from the catalogue; or perf's "chainpmu/event=0x08/".
    // In a name case does not matter, nor the difference between '-' and '_'.
    event(std::string name) : name_(std::move(name)) {}
    event(std::string_view name) : name_(name) {}
    event(const char* name) : name_(name) {}

    // Takes the hardware's event number.
    template <std::integral Number>
    event(Number number) : name_(name_of(static_cast<std::uint64_t>(number)))
    {
    }

    // The name as it was given, or the number as "0x8".
    [[nodiscard]] const std::string& name() const noexcept { return name_; }

private:
    static std::string name_of(std::uint64_t number);

    std::string name_;
};

// Returns the names that this machine knows, sorted.
CHAINPMU_EXPORT std::vector<std::string> event_names();

} // namespace chainpmu
