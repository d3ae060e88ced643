// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <initializer_list>

namespace chainpmu {

// A set of the bits that an enumeration names. Bits that it does not name are kept.
template <typename Flag>
class flags {
public:
    // The empty set.
    constexpr flags() noexcept = default;
    // The set of one flag.
    constexpr flags(Flag flag) noexcept : bits_(static_cast<std::uint64_t>(flag)) {}
    // The set of all that are listed.
    constexpr flags(std::initializer_list<Flag> list) noexcept
    {
        for (const Flag flag : list) {
            bits_ |= static_cast<std::uint64_t>(flag);
        }
    }

    // The set with exactly these bits, named or not.
    static constexpr flags from_bits(std::uint64_t bits) noexcept
    {
        flags result;
        result.bits_ = bits;
        return result;
    }

    // The set as a number.
    [[nodiscard]] constexpr std::uint64_t bits() const noexcept { return bits_; }
    // Whether no bit is set.
    [[nodiscard]] constexpr bool empty() const noexcept { return bits_ == 0; }
    // Whether `flag` is in the set.
    [[nodiscard]] constexpr bool has(Flag flag) const noexcept { return has_any(flag); }
    // Whether at least one of `others` is in the set.
    [[nodiscard]] constexpr bool has_any(flags others) const noexcept
    {
        return (bits_ & others.bits_) != 0;
    }

    // Compares the bits.
    friend constexpr bool operator==(flags, flags) = default;

private:
    std::uint64_t bits_ = 0;
};

} // namespace chainpmu
