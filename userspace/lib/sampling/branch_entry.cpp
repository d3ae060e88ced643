// SPDX-License-Identifier: MIT
#include "errors.hpp"
#include "layouts.hpp"

#include <chainpmu/branch_entry.hpp>

namespace chainpmu {
namespace field = detail::branch_field;

branch_entry branch_entry::decode(std::uint64_t from, std::uint64_t to, std::uint64_t word) noexcept
{
    return {.from = from,
            .to = to,
            .mispredicted = field::mispredicted.in(word) != 0,
            .predicted = field::predicted.in(word) != 0,
            .in_transaction = field::in_transaction.in(word) != 0,
            .abort = field::abort.in(word) != 0,
            .cycles = static_cast<std::uint16_t>(field::cycles.in(word)),
            .type = static_cast<branch_type>(field::type.in(word)),
            .speculation = static_cast<branch_speculation>(field::speculation.in(word)),
            .extended_type = static_cast<extended_branch_type>(field::extended_type.in(word)),
            .privilege = static_cast<privilege_level>(field::privilege.in(word)),
            .unknown_bits = word & field::unknown.mask()};
}

std::uint64_t branch_entry::encode() const
{
    if ((unknown_bits & ~field::unknown.mask()) != 0) {
        detail::fail(EINVAL, "unknown_bits overlaps a known field of the branch entry");
    }

    std::uint64_t word = unknown_bits;
    const auto set = [&word](detail::bit_field field, auto value) {
        word = field.replaced(word, static_cast<std::uint64_t>(value));
    };
    set(field::mispredicted, mispredicted);
    set(field::predicted, predicted);
    set(field::in_transaction, in_transaction);
    set(field::abort, abort);
    set(field::cycles, cycles);
    set(field::type, type);
    set(field::speculation, speculation);
    set(field::extended_type, extended_type);
    set(field::privilege, privilege);
    return word;
}

} // namespace chainpmu
