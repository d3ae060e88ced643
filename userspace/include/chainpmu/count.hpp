// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/detail/export.hpp>

#include <chrono>
#include <cstdint>
#include <iosfwd>
#include <optional>

namespace chainpmu {

struct CHAINPMU_EXPORT count {
    // What was really counted, never an estimate. Empty if the event was never on a counter.
    std::optional<std::uint64_t> value;
    // For how long it was meant to count, and for how much of that it did.
    std::chrono::nanoseconds enabled{};
    std::chrono::nanoseconds running{};

    // From 0 to 1. Below 1, the event took turns with others.
    [[nodiscard]] double coverage() const noexcept;

    // An estimate of the value at full coverage.
    [[nodiscard]] std::optional<std::uint64_t> scaled() const noexcept;

    friend bool operator==(const count&, const count&) = default;
};

// "1234", "1234 (50.0% coverage)" or "not counted".
CHAINPMU_EXPORT std::ostream& operator<<(std::ostream& out, const count& count);

} // namespace chainpmu
