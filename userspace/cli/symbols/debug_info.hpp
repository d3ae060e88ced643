// SPDX-License-Identifier: MIT
// What DWARF adds to a symbol: the functions that are inlined at an address, and its line.
#pragma once

#include "code_place.hpp"

#include <elfutils/libdw.h>

#include <map>

namespace chainpmu::cli::symbols {

class debug_info {
public:
    // `dwarf` must outlive it.
    explicit debug_info(Dwarf* dwarf);

    // Innermost first, without the function that they are all in.
    std::vector<function_name> inlined_at(std::uint64_t address);
    void add_line(std::uint64_t address, code_place& into);

private:
    struct covered {
        std::uint64_t end;
        Dwarf_Die entry;
    };
    // By the start of each range.
    using range_index = std::map<std::uint64_t, covered>;

    static void add_ranges(Dwarf_Die entry, range_index& into);
    static void add_functions(Dwarf_Die scope, range_index& into, int depth);
    static Dwarf_Die* entry_at(range_index& index, std::uint64_t address);
    const function_name& name_of(Dwarf_Die inlined);

    range_index units_;
    // A unit is read when it is first needed. The keys of both are the entries' places in memory.
    std::map<const void*, range_index> functions_by_unit_;
    std::map<const void*, function_name> names_;
};

} // namespace chainpmu::cli::symbols
