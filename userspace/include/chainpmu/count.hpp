// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/detail/export.hpp>

#include <chrono>
#include <cstdint>
#include <iosfwd>
#include <optional>

namespace chainpmu {

// The result of counting one event.
struct CHAINPMU_EXPORT count {
    // What was really counted, never an estimate. Empty if the event was never on a counter.
    std::optional<std::uint64_t> value;
    // For how long it was meant to count, and for how much of that it did.
    std::chrono::nanoseconds enabled{};
    std::chrono::nanoseconds running{};

    // `running` over `enabled`, from 0 to 1; 0 if there is no value. Below 1, the event had to
    // share a counter with others, or its CPU went offline.
    [[nodiscard]] double coverage() const noexcept;

    // Estimates the value at full coverage. Empty if there is no value, or if it was enabled and
    // never ran.
    [[nodiscard]] std::optional<std::uint64_t> scaled() const noexcept;

    // Compares the value and both times.
    friend bool operator==(const count&, const count&) = default;
};

// Prints "1234", "1234 (50.0% coverage)" or "not counted".
CHAINPMU_EXPORT std::ostream& operator<<(std::ostream& out, const count& count);

} // namespace chainpmu
