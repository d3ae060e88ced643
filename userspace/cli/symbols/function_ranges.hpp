// SPDX-License-Identifier: MIT
#pragma once

#include "elf_file.hpp"

namespace chainpmu::cli::symbols {

// Where each function begins and ends, by .eh_frame, which strip leaves in place. Sorted.
std::vector<address_range> function_ranges(const elf_file& binary);

} // namespace chainpmu::cli::symbols
