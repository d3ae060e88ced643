// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <initializer_list>

namespace chainpmu::detail {

struct bit_field {
    unsigned shift;
    unsigned width;

    [[nodiscard]] constexpr std::uint64_t max() const noexcept { return ~0ULL >> (64 - width); }
    [[nodiscard]] constexpr std::uint64_t mask() const noexcept { return max() << shift; }
    [[nodiscard]] constexpr std::uint64_t in(std::uint64_t word) const noexcept
    {
        return word >> shift & max();
    }

    // Throws if the value does not fit.
    [[nodiscard]] std::uint64_t replaced(std::uint64_t word, std::uint64_t value) const;
};

// Do the fields fit in one word, without a bit in common?
constexpr bool are_disjoint(std::initializer_list<bit_field> fields) noexcept
{
    std::uint64_t taken = 0;
    for (const bit_field field : fields) {
        if (field.width == 0 || field.shift + field.width > 64 || (taken & field.mask()) != 0) {
            return false;
        }
        taken |= field.mask();
    }
    return true;
}

} // namespace chainpmu::detail
