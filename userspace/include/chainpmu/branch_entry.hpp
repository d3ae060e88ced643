// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/detail/export.hpp>

#include <cstdint>

namespace chainpmu {

// The numbers are the kernel's. Those that have no name here are kept.
enum class branch_type : std::uint8_t {
    unknown,
    conditional,
    unconditional,
    indirect_jump,
    call,
    indirect_call,
    function_return,
    system_call,
    system_call_return,
    conditional_call,
    conditional_return,
    exception_return,
    interrupt,
    system_error,
    no_transaction,
    extended,
};

enum class extended_branch_type : std::uint8_t {
    alignment_fault,
    data_fault,
    instruction_fault,
    // On arm64: FIQ, debug halt, debug exit, instruction debug and data debug.
    architecture_1,
    architecture_2,
    architecture_3,
    architecture_4,
    architecture_5,
};

enum class branch_speculation : std::uint8_t {
    unknown,
    speculative_wrong_path,
    non_speculative,
    speculative_correct_path,
};

enum class privilege_level : std::uint8_t { unknown, user, kernel, hypervisor };

// One taken branch: the kernel's perf_branch_entry.
struct CHAINPMU_EXPORT branch_entry {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    // Both are false if the hardware does not say.
    bool mispredicted = false;
    bool predicted = false;
    bool in_transaction = false;
    // The jump by which a transaction aborted.
    bool abort = false;
    // Since the branch before, or 0 if unknown.
    std::uint16_t cycles = 0;
    branch_type type = branch_type::unknown;
    branch_speculation speculation = branch_speculation::unknown;
    // Means something only if type is `extended`.
    extended_branch_type extended_type = extended_branch_type::alignment_fault;
    // Of the target.
    privilege_level privilege = privilege_level::unknown;
    // The rest of the entry's third word, in place.
    std::uint64_t unknown_bits = 0;
    // With branch_output::counters, as the PMU packs them.
    std::uint64_t counters = 0;

    // Makes an entry of the three words that the kernel writes for a branch. No bit is lost.
    static branch_entry decode(std::uint64_t from, std::uint64_t to, std::uint64_t word) noexcept;

    // Returns the third word, as decode() takes it.
    // Throws EINVAL if a member does not fit its field, or if unknown_bits overlaps one.
    [[nodiscard]] std::uint64_t encode() const;

    // Whether this is no branch, but one of the slots with which hardware pads a stack, or the
    // bare target with which perf ends one from Arm SPE. A branch whose source the hardware hides
    // still has a type or a prediction.
    [[nodiscard]] bool is_unused() const noexcept
    {
        const bool is_bare = type == branch_type::unknown && !mispredicted && !predicted;
        return from == 0 && (to == 0 || is_bare);
    }

    // Compares every member.
    friend bool operator==(const branch_entry&, const branch_entry&) = default;
};

} // namespace chainpmu
