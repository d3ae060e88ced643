// SPDX-License-Identifier: MIT
// Makes a sample's true call chain from what the kernel gave: its own walk of the frame pointers,
// three registers, and perhaps a copy of the top of the stack.
#pragma once

#include "tasks.hpp"

#include <array>

namespace chainpmu::cli::stacks {

// perf's numbers for the registers of one architecture.
struct register_numbers {
    // As uname spells it. For one that cannot be unwound, mask() is 0.
    static register_numbers of(std::string_view architecture);

    // For sample_regs_user.
    [[nodiscard]] std::uint64_t mask() const;

    static constexpr unsigned int none = 64;
    unsigned int stack_pointer = none;
    unsigned int frame_pointer = none;
    unsigned int link_register = none;
    unsigned int program_counter = none;
};

// Why unwinding stopped.
enum class ending { whole, copy_too_small, no_copy, no_stack, too_deep, no_information };

// In a call chain, this last address says that there were more callers.
inline constexpr std::uint64_t cut_mark = 0;

struct unwound {
    ending end = ending::whole;
    // The kernel's walk and the registers were not enough.
    bool needs_copy = false;
};

class unwinder {
public:
    // `deepest_chain` is the most addresses that the kernel gives.
    unwinder(register_numbers numbers, std::size_t deepest_chain)
        : numbers_(numbers), deepest_chain_(deepest_chain)
    {
    }

    // Fills `chain` in the form of the sample's own. Without registers, that is taken on trust.
    unwound unwind(const perf_data::sample_record& taken, const address_space& code,
                   std::vector<std::uint64_t>& chain) const;

private:
    register_numbers numbers_;
    std::size_t deepest_chain_;
};

// How many events have stacks with each ending.
class ending_tally {
public:
    void add(ending end, std::uint64_t weight)
    {
        weights_.at(static_cast<std::size_t>(end)) += weight;
    }
    // Empty if nearly all are whole.
    [[nodiscard]] std::string note() const;

private:
    std::array<std::uint64_t, 6> weights_{};
};

} // namespace chainpmu::cli::stacks
