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
    constexpr explicit branch_request(std::uint64_t value) noexcept : value_(value) {}

    // The bits that a list such as "any_call,u" names, as for "perf record -j".
    static branch_request parse(std::string_view spelling);

    [[nodiscard]] constexpr std::uint64_t value() const noexcept { return value_; }
    // Empty means those that the event counts.
    [[nodiscard]] flags<branch_privilege> privileges() const noexcept;
    [[nodiscard]] flags<branch_kind> kinds() const noexcept;
    // Neither bit and both bits are `either`.
    [[nodiscard]] transaction_state transaction() const noexcept;
    [[nodiscard]] flags<branch_output> outputs() const noexcept;
    [[nodiscard]] std::uint64_t unknown_bits() const noexcept;

    // For "perf record -j". Unknown bits follow as a number.
    [[nodiscard]] std::string spelling() const;
    [[nodiscard]] branch_effect effect_on(branch_hardware hardware) const;
    // A sentence for each way in which the value does not do what it seems to.
    [[nodiscard]] std::vector<std::string> warnings() const;

    friend constexpr bool operator==(branch_request, branch_request) = default;

private:
    std::uint64_t value_;
};

// A request that selects something: it always has a kind.
//
//     branch_filter(branch_kind::any_call).with(branch_privilege::user)
class CHAINPMU_EXPORT branch_filter {
public:
    branch_filter(branch_kind kind);

    // Both throw for a request with no kind, which includes 0, or with unknown bits.
    static branch_filter decode(std::uint64_t value);
    // Privileges alone mean any kind, as perf documents.
    static branch_filter parse(std::string_view spelling);

    // These add to what there is.
    [[nodiscard]] branch_filter with(branch_kind kind) const;
    [[nodiscard]] branch_filter with(branch_privilege privilege) const;
    [[nodiscard]] branch_filter with(branch_output output) const;
    // This replaces it.
    [[nodiscard]] branch_filter with(transaction_state state) const;

    // `either` is encoded as neither bit, which all hardware accepts.
    [[nodiscard]] std::uint64_t encode() const noexcept { return request_.value(); }
    // Its parts, its spelling and its effects.
    [[nodiscard]] branch_request request() const noexcept { return request_; }

    // Those of a whole recording that it selects. See branch_selector.
    [[nodiscard]] std::vector<branch_entry> apply(std::span<const branch_entry> recorded) const;

    friend bool operator==(branch_filter, branch_filter) = default;

private:
    explicit branch_filter(branch_request request) noexcept : request_(request) {}

    branch_request request_;
};

// Applies a filter to a recording, one entry at a time.
class CHAINPMU_EXPORT branch_selector {
public:
    // Throws for call_stack, which no list of branches can be reduced to.
    explicit branch_selector(branch_filter filter);

    // Never an unused slot. Where an entry has no privilege, the upper half of the 64-bit address
    // space is the kernel's.
    [[nodiscard]] bool selects(const branch_entry& entry) noexcept;

    // Call it after the last entry. Throws ENODATA if the recording lacks what the filter needs.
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
