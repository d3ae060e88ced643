// SPDX-License-Identifier: MIT
#pragma once

#include "arithmetic.hpp"

#include <span>
#include <vector>

namespace chainpmu::detail {

// The first rounds warm caches and predictors, and any round may be hit by an interrupt.
inline constexpr int overhead_rounds = 32;

// Calls measure_nothing(counts) that often, and keeps each event's least complete count.
std::vector<count> least_of_many(std::size_t size, auto measure_nothing)
{
    std::vector<count> least(size);
    std::vector<count> counts(size);

    for (int round = 0; round < overhead_rounds; ++round) {
        measure_nothing(std::span(counts));
        for (std::size_t index = 0; index < size; ++index) {
            if (counts[index].coverage() == 1 &&
                (!least[index].value || counts[index].value < least[index].value)) {
                least[index] = counts[index];
            }
        }
    }
    return least;
}

// `overhead` may be empty.
inline void subtract(std::span<count> counts, std::span<const count> overhead) noexcept
{
    for (std::size_t index = 0; index < overhead.size(); ++index) {
        if (std::optional<std::uint64_t>& value = counts[index].value) {
            value = excess(*value, overhead[index].value.value_or(0));
        }
    }
}

} // namespace chainpmu::detail
