// SPDX-License-Identifier: MIT
#include "call_frames.hpp"

#include "symbols/stubs.hpp"

#include <dwarf.h>

#include <array>
#include <cstdlib>
#include <span>

namespace chainpmu::cli::stacks {
namespace {

using base = value_rule::base;

// DWARF's numbers.
struct dwarf_registers {
    int stack_pointer;
    int frame_pointer;
    // -1 where a call pushes its return address.
    int link_register;

    [[nodiscard]] base base_of(std::uint64_t number) const
    {
        const auto which = static_cast<int>(number);
        return which == stack_pointer   ? base::stack_pointer
               : which == frame_pointer ? base::frame_pointer
               : which == link_register ? base::link_register
                                        : base::unknown;
    }
};

constexpr dwarf_registers arm64_registers{31, 29, 30};
constexpr dwarf_registers x86_registers{7, 6, -1};

// Takes the expressions that compilers write: a register or the CFA, an offset, and one load.
value_rule rule_of(std::span<const Dwarf_Op> operations, bool is_address,
                   const dwarf_registers& numbers)
{
    value_rule rule;
    int loads = is_address ? 1 : 0;
    for (const auto& [atom, number, second_number, place] : operations) {
        if (rule.is_in_memory) {
            return {};
        }
        if (atom == DW_OP_call_frame_cfa) {
            rule = {base::cfa};
        } else if (atom == DW_OP_bregx) {
            rule = {numbers.base_of(number), false, static_cast<std::int32_t>(second_number)};
        } else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
            rule = {numbers.base_of(std::uint64_t{atom} - DW_OP_breg0), false,
                    static_cast<std::int32_t>(number)};
        } else if (atom == DW_OP_regx) {
            return {numbers.base_of(number)};
        } else if (atom == DW_OP_plus_uconst) {
            rule.offset =
                static_cast<std::int32_t>(static_cast<std::uint64_t>(rule.offset) + number);
        } else if (atom == DW_OP_stack_value) {
            --loads;
        } else if (atom == DW_OP_deref) {
            rule.is_in_memory = true;
            ++loads;
        } else {
            return {};
        }
    }
    rule.is_in_memory = loads == 1;
    return loads <= 1 ? rule : value_rule{};
}

// Empty if the register has no value in the caller.
std::optional<value_rule> register_rule(Dwarf_Frame* frame, int number,
                                        const dwarf_registers& numbers)
{
    std::array<Dwarf_Op, 3> room{};
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    if (dwarf_frame_register(frame, number, room.data(), &operations, &count) != 0) {
        return value_rule{};
    }
    if (count > 0) {
        return rule_of({operations, count}, true, numbers);
    }
    const value_rule unchanged{numbers.base_of(static_cast<std::uint64_t>(number))};
    return operations == nullptr ? std::optional(unchanged) : std::nullopt;
}

frame_rule rule_of_frame(Dwarf_Frame* frame, const dwarf_registers& numbers)
{
    bool is_signal = false;
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    const int column = dwarf_frame_info(frame, nullptr, nullptr, &is_signal);
    if (column < 0 || dwarf_frame_cfa(frame, &operations, &count) != 0) {
        return {};
    }
    const std::optional<value_rule> returns = register_rule(frame, column, numbers);
    if (!returns) {
        return {frame_rule::kind::outermost};
    }

    frame_rule rule{frame_rule::kind::without_record, rule_of({operations, count}, false, numbers),
                    *returns,
                    register_rule(frame, numbers.frame_pointer, numbers)
                        .value_or(value_rule{base::frame_pointer})};
    const value_rule& saved = rule.frame_pointer;
    const bool are_side_by_side = saved.from == base::cfa && saved.is_in_memory &&
                                  returns->from == base::cfa && returns->is_in_memory &&
                                  returns->offset - 8L == saved.offset;
    // On arm64 GCC goes on describing the CFA by the stack pointer.
    const bool may_point_there = numbers.link_register >= 0 || rule.cfa.from == base::frame_pointer;
    if (is_signal) {
        // On arm64 the kernel leaves a frame record, and says no more than that.
        rule.what =
            numbers.link_register >= 0 ? frame_rule::kind::unknown : frame_rule::kind::signal;
    } else if (are_side_by_side && may_point_there) {
        rule.what = frame_rule::kind::with_record;
    }
    return rule;
}

// An entry of the PLT leaves the stack as the call did. arm64's has no information of its own.
frame_rule plt_rule(int machine)
{
    const bool is_arm = machine == EM_AARCH64;
    return {frame_rule::kind::without_record,
            {base::stack_pointer, false, is_arm ? 0 : 8},
            is_arm ? value_rule{base::link_register} : value_rule{base::cfa, true, -8},
            {base::frame_pointer}};
}

} // namespace

call_frames::call_frames(std::shared_ptr<symbols::elf_file> binary)
    : binary_(std::move(binary)), eh_frame_(nullptr, dwarf_cfi_end), dwarf_(nullptr, dwarf_end)
{
    if (!binary_ || (binary_->machine() != EM_AARCH64 && binary_->machine() != EM_X86_64)) {
        binary_.reset();
        return;
    }
    eh_frame_.reset(dwarf_getcfi_elf(binary_->elf()));

    // libdw reads all of a file's debug information for this. Go always keeps frame pointers, in a
    // place that its own information does not tell.
    constexpr off_t largest_to_read = off_t{32} << 20;
    if (binary_->section_named(".debug_frame") && !binary_->section_named(".go.buildinfo") &&
        binary_->facts().st_size < largest_to_read) {
        dwarf_.reset(dwarf_begin_elf(binary_->elf(), DWARF_C_READ, nullptr));
    }
    for (const symbols::elf_file::section& each : binary_->sections()) {
        if (symbols::is_plt(each)) {
            plt_sections_.push_back(
                {each.header.sh_addr, each.header.sh_addr + each.header.sh_size});
        }
    }
    if (!binary_->is_unchanged()) {
        eh_frame_.reset();
        dwarf_.reset();
        binary_.reset();
    }
}

frame_rule call_frames::rule_at(std::uint64_t offset)
{
    if (!binary_) {
        return {};
    }
    if (const auto found = known_.find(offset); found != known_.end()) {
        return found->second;
    }
    constexpr std::size_t most_known = 30'000;
    if (known_.size() >= most_known) {
        known_.clear();
    }
    const std::optional<std::uint64_t> address = address_at(binary_->segments(), offset);
    return known_[offset] = address ? read_rule(*address) : frame_rule{};
}

frame_rule call_frames::read_rule(std::uint64_t address)
{
    for (const auto& [start, end] : plt_sections_) {
        if (address >= start && address < end) {
            return plt_rule(binary_->machine());
        }
    }
    for (Dwarf_CFI* information : {eh_frame_.get(), dwarf_getcfi(dwarf_.get())}) {
        Dwarf_Frame* frame = nullptr;
        if (information != nullptr && dwarf_cfi_addrframe(information, address, &frame) == 0) {
            const std::unique_ptr<Dwarf_Frame, void (*)(void*)> owned(frame, std::free);
            return rule_of_frame(frame, binary_->machine() == EM_AARCH64 ? arm64_registers
                                                                         : x86_registers);
        }
    }
    return {};
}

bool call_frames::omits_frame_pointers()
{
    if (omits_frame_pointers_) {
        return *omits_frame_pointers_;
    }
    constexpr std::uint64_t places = 32;
    const std::optional<symbols::elf_file::section> text =
        binary_ ? binary_->section_named(".text") : std::nullopt;
    int with = 0;
    int without = 0;
    for (std::uint64_t index = 0; text && index < places; ++index) {
        const frame_rule rule =
            read_rule(text->header.sh_addr + text->header.sh_size * index / places);
        with += rule.what == frame_rule::kind::with_record ? 1 : 0;
        without += rule.what == frame_rule::kind::without_record && rule.return_address.is_in_memory
                       ? 1
                       : 0;
    }
    return omits_frame_pointers_.emplace(without * 8 > with);
}

} // namespace chainpmu::cli::stacks
