// SPDX-License-Identifier: MIT
// How to get from a function to its caller, by the call frame information that libdw reads.
//
// A function's CFA is its caller's stack pointer. A frame record is the caller's frame pointer and
// the return address, side by side on the stack; the kernel follows the chain of those by itself.
#pragma once

#include "symbols/elf_file.hpp"
#include "symbols/number_map.hpp"

#include <elfutils/libdw.h>

namespace chainpmu::cli::stacks {

// Where one of the caller's values is.
struct value_rule {
    enum class base : std::uint8_t { unknown, stack_pointer, frame_pointer, link_register, cfa };

    base from = base::unknown;
    // Whether the sum of the base and the offset is the value's address, and not the value.
    bool is_in_memory = false;
    std::int32_t offset = 0;
};

struct frame_rule {
    enum class kind : std::uint8_t {
        // The file says nothing of this address, and the members below mean nothing.
        unknown,
        // It has no caller.
        outermost,
        // It keeps a frame record, at `frame_pointer`.
        with_record,
        without_record,
        // The kernel's, for a signal. Its caller was interrupted, and made no call.
        signal,
    };

    kind what = kind::unknown;
    value_rule cfa{};
    value_rule return_address{};
    value_rule frame_pointer{};
};

class call_frames {
public:
    // Every rule is unknown if `binary` is null, or for another machine than arm64 or x86-64.
    explicit call_frames(std::shared_ptr<symbols::elf_file> binary);

    frame_rule rule_at(std::uint64_t offset);

    // Whether much of its code was built without frame pointers, by a look at a few places.
    bool omits_frame_pointers();

private:
    frame_rule read_rule(std::uint64_t address);

    std::shared_ptr<symbols::elf_file> binary_;
    std::unique_ptr<Dwarf_CFI, int (*)(Dwarf_CFI*)> eh_frame_;
    // Only for a file with a .debug_frame.
    std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
    std::vector<symbols::address_range> plt_sections_;
    symbols::number_map<frame_rule> known_;
    std::optional<bool> omits_frame_pointers_;
};

} // namespace chainpmu::cli::stacks
