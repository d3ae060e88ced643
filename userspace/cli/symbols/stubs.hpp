// SPDX-License-Identifier: MIT
// Code that only jumps on, and is named by where it goes. It knows arm64's and x86-64's.
#pragma once

#include "elf_file.hpp"

namespace chainpmu::cli::symbols {

bool is_plt(const elf_file::section& section);

struct plt_entry {
    address_range code;
    // Empty for a function that is chosen at load time.
    std::string symbol;
    // Then the address of the code that chooses, which has the function's name.
    std::uint64_t chooser;
};

std::vector<plt_entry> plt_entries(const elf_file& binary);

// Where a function of a few instructions goes, if it ends in a jump.
std::optional<std::uint64_t> target_of_wrapper(const elf_file& binary, address_range function);

} // namespace chainpmu::cli::symbols
