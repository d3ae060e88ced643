// SPDX-License-Identifier: MIT
#include "bit_field.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace chainpmu::detail {

std::uint64_t bit_field::replaced(std::uint64_t word, std::uint64_t value) const
{
    if (value > max()) {
        fail(EINVAL, hex(value) + " does not fit a field of " + std::to_string(width) +
                         " bits; give at most " + hex(max()));
    }
    return (word & ~mask()) | value << shift;
}

} // namespace chainpmu::detail
