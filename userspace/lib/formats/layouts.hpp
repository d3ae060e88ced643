// SPDX-License-Identifier: MIT
// Where the fields of the kernel's words are. layout_checks.cpp holds these to its header.
#pragma once

#include "bit_field.hpp"

#include <chainpmu/branch_filter.hpp>

namespace chainpmu::detail {

namespace data_source_field {
inline constexpr bit_field operation{0, 5};
inline constexpr bit_field level_flags{5, 14};
inline constexpr bit_field snoop{19, 5};
inline constexpr bit_field lock{24, 2};
inline constexpr bit_field tlb{26, 7};
inline constexpr bit_field level{33, 4};
inline constexpr bit_field remote{37, 1};
inline constexpr bit_field snoop_extension{38, 2};
inline constexpr bit_field blocked{40, 3};
inline constexpr bit_field hops{43, 3};
inline constexpr bit_field region{46, 5};
inline constexpr bit_field unknown{51, 13};

static_assert(are_disjoint({operation, level_flags, snoop, lock, tlb, level, remote,
                            snoop_extension, blocked, hops, region, unknown}));
} // namespace data_source_field

namespace branch_field {
inline constexpr bit_field mispredicted{0, 1};
inline constexpr bit_field predicted{1, 1};
inline constexpr bit_field in_transaction{2, 1};
inline constexpr bit_field abort{3, 1};
inline constexpr bit_field cycles{4, 16};
inline constexpr bit_field type{20, 4};
inline constexpr bit_field speculation{24, 2};
inline constexpr bit_field extended_type{26, 4};
inline constexpr bit_field privilege{30, 3};
inline constexpr bit_field unknown{33, 31};

static_assert(are_disjoint({mispredicted, predicted, in_transaction, abort, cycles, type,
                            speculation, extended_type, privilege, unknown}));
} // namespace branch_field

// The parts of branch_sample_type are interleaved, so these are masks.
namespace request_bits {
inline constexpr std::uint64_t privileges =
    flags{branch_privilege::user, branch_privilege::kernel, branch_privilege::hypervisor}.bits();
inline constexpr std::uint64_t kinds =
    flags{branch_kind::any,           branch_kind::any_call,      branch_kind::any_return,
          branch_kind::indirect_call, branch_kind::abort,         branch_kind::conditional,
          branch_kind::call_stack,    branch_kind::indirect_jump, branch_kind::direct_call}
        .bits();
inline constexpr std::uint64_t inside = 1U << 8;
inline constexpr std::uint64_t outside = 1U << 9;
inline constexpr std::uint64_t states = inside | outside;
inline constexpr std::uint64_t outputs =
    flags{branch_output::no_flags,       branch_output::no_cycles, branch_output::type,
          branch_output::hardware_index, branch_output::privilege, branch_output::counters}
        .bits();
inline constexpr std::uint64_t known = privileges | kinds | states | outputs;

static_assert(known == privileges + kinds + inside + outside + outputs, "two parts share a bit");
} // namespace request_bits

} // namespace chainpmu::detail
