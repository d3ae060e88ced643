// SPDX-License-Identifier: MIT
// perf_event_attr.branch_sample_type mixes four things in one word. These types keep them apart.
#pragma once

#include <chainpmu/branch_entry.hpp>
#include <chainpmu/flags.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace chainpmu {

enum class branch_privilege : std::uint64_t {
    user = 1U << 0,
    kernel = 1U << 1,
    hypervisor = 1U << 2,
};

enum class branch_kind : std::uint64_t {
    any = 1U << 3,
    any_call = 1U << 4,
    any_return = 1U << 5,
    indirect_call = 1U << 6,
    // A kind, and not a transaction state. `any` includes it.
    abort = 1U << 7,
    conditional = 1U << 10,
    // The calls that have not returned yet.
    call_stack = 1U << 11,
    indirect_jump = 1U << 12,
    direct_call = 1U << 13,
};

enum class transaction_state : std::uint8_t { either, inside, outside };

enum class branch_output : std::uint64_t {
    no_flags = 1U << 14,
    no_cycles = 1U << 15,
    type = 1U << 16,
    hardware_index = 1U << 17,
    privilege = 1U << 18,
    counters = 1U << 19,
};

enum class branch_hardware : std::uint8_t { intel_lbr, amd_lbr, amd_brs, arm_brbe };

// What Linux does with a request on some hardware.
struct branch_effect {
    enum class kind : std::uint8_t { records, records_more, records_nothing, refused };

    kind what = kind::records;
    // From perf_event_open(), if refused.
    int error = 0;
    // In plain words.
    std::string description;
};

// Any value of branch_sample_type, sound or not.
class CHAINPMU_EXPORT branch_request {
public:
    // Holds `value` as it is, unchecked.
    constexpr explicit branch_request(std::uint64_t value) noexcept : value_(value) {}

    // Returns the bits that a list such as "any_call,u" names, as for "perf record -j".
    // Throws EINVAL for an unknown or empty word. Case does not matter.
    static branch_request parse(std::string_view spelling);

    // The word, for perf_event_attr.branch_sample_type.
    [[nodiscard]] constexpr std::uint64_t value() const noexcept { return value_; }
    // The privilege levels that it names. Empty means those that the event counts.
    [[nodiscard]] flags<branch_privilege> privileges() const noexcept;
    // The kinds of branch that it names. Empty selects nothing.
    [[nodiscard]] flags<branch_kind> kinds() const noexcept;
    // The transaction state that it names. Neither bit and both bits are `either`.
    [[nodiscard]] transaction_state transaction() const noexcept;
    // What it adds to each entry, or leaves out.
    [[nodiscard]] flags<branch_output> outputs() const noexcept;
    // The bits that this release has no name for, in place.
    [[nodiscard]] std::uint64_t unknown_bits() const noexcept;

    // The list for "perf record -j". Unknown bits follow as a number.
    [[nodiscard]] std::string spelling() const;
    // What Linux does with the request on that hardware. It does not ask this machine.
    [[nodiscard]] branch_effect effect_on(branch_hardware hardware) const;
    // A sentence for each way in which the value does not do what it seems to.
    [[nodiscard]] std::vector<std::string> warnings() const;

    // Compares the words.
    friend constexpr bool operator==(branch_request, branch_request) = default;

private:
    std::uint64_t value_;
};

// A request that selects something: it always has a kind.
//
//     branch_filter(branch_kind::any_call).with(branch_privilege::user)
class CHAINPMU_EXPORT branch_filter {
public:
    // Selects that kind, at the privilege levels that the event counts.
    // Throws EINVAL for a value that is no branch_kind.
    branch_filter(branch_kind kind);

    // Makes a filter of a branch_sample_type.
    // Throws EINVAL if it has no kind, as 0 has none, or has unknown bits.
    static branch_filter decode(std::uint64_t value);

    // Makes a filter of a list such as "any_call,u". Privileges alone mean any kind, as perf
    // documents. Throws as branch_request::parse() and decode() do.
    static branch_filter parse(std::string_view spelling);

    // Each returns a copy with one more kind, privilege level or output option.
    // Throws EINVAL for a value that its enumeration does not have.
    [[nodiscard]] branch_filter with(branch_kind kind) const;
    [[nodiscard]] branch_filter with(branch_privilege privilege) const;
    [[nodiscard]] branch_filter with(branch_output output) const;

    // Returns a copy with this transaction state in place of its own.
    [[nodiscard]] branch_filter with(transaction_state state) const;

    // Returns the branch_sample_type. `either` is neither bit, which all hardware accepts.
    [[nodiscard]] std::uint64_t encode() const noexcept { return request_.value(); }
    // The same word as a request, which has its parts, its spelling and its effects.
    [[nodiscard]] branch_request request() const noexcept { return request_; }

    // Returns those entries of a whole recording that it selects, in order.
    // Throws ENODATA as branch_selector does.
    [[nodiscard]] std::vector<branch_entry> apply(std::span<const branch_entry> recorded) const;

    // Compares the encodings.
    friend bool operator==(branch_filter, branch_filter) = default;

private:
    explicit branch_filter(branch_request request) noexcept : request_(request) {}

    branch_request request_;
};

// Applies a filter to a recording, one entry at a time.
class CHAINPMU_EXPORT branch_selector {
public:
    // Throws ENODATA for call_stack, which no list of branches can be reduced to.
    explicit branch_selector(branch_filter filter);

    // Whether the filter selects `entry`, which it never does for an unused slot. Where an entry
    // has no privilege, the upper half of the 64-bit address space is the kernel's.
    [[nodiscard]] bool selects(const branch_entry& entry) noexcept;

    // Call it after the last entry. Throws ENODATA if no entry had the type, flags or privilege
    // level that the filter needs.
    void finish() const;

    // How many entries were left out because they had no type.
    [[nodiscard]] std::uint64_t untyped() const noexcept { return untyped_; }

private:
    branch_request request_;
    // Which fields the entries so far have had.
    std::uint64_t seen_ = 0;
    std::uint64_t untyped_ = 0;
};

} // namespace chainpmu
