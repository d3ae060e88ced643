// SPDX-License-Identifier: MIT
#include "layouts.hpp"
#include "support/error.hpp"

#include <chainpmu/branch_entry.hpp>

namespace chainpmu {
namespace layout = detail::branch_field;

branch_entry branch_entry::decode(std::uint64_t from, std::uint64_t to, std::uint64_t word) noexcept
{
    return {.from = from,
            .to = to,
            .mispredicted = layout::mispredicted.in(word) != 0,
            .predicted = layout::predicted.in(word) != 0,
            .in_transaction = layout::in_transaction.in(word) != 0,
            .abort = layout::abort.in(word) != 0,
            .cycles = static_cast<std::uint16_t>(layout::cycles.in(word)),
            .type = static_cast<branch_type>(layout::type.in(word)),
            .speculation = static_cast<branch_speculation>(layout::speculation.in(word)),
            .extended_type = static_cast<extended_branch_type>(layout::extended_type.in(word)),
            .privilege = static_cast<privilege_level>(layout::privilege.in(word)),
            .unknown_bits = word & layout::unknown.mask()};
}

std::uint64_t branch_entry::encode() const
{
    if ((unknown_bits & ~layout::unknown.mask()) != 0) {
        fail(EINVAL,
             "unknown_bits overlaps a known field of the branch entry; set that member instead");
    }

    std::uint64_t word = unknown_bits;
    const auto set = [&word](detail::bit_field field, auto value) {
        word = field.replaced(word, static_cast<std::uint64_t>(value));
    };
    set(layout::mispredicted, mispredicted);
    set(layout::predicted, predicted);
    set(layout::in_transaction, in_transaction);
    set(layout::abort, abort);
    set(layout::cycles, cycles);
    set(layout::type, type);
    set(layout::speculation, speculation);
    set(layout::extended_type, extended_type);
    set(layout::privilege, privilege);
    return word;
}

} // namespace chainpmu
