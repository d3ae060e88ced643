// SPDX-License-Identifier: MIT
// What is known about one address in code.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace chainpmu::cli::symbols {

struct function_name {
    // "std::__introsort_loop<…>".
    std::string name;
    // With template arguments and parameters.
    std::string full_name;
};

struct code_place {
    // Innermost first: each but the last is inlined into the next.
    std::vector<function_name> functions{};
    // If not, the one function is called after its file, and its start if that is known.
    bool is_named = false;
    std::string source{};
    std::uint32_t line = 0;
};

// How much a source of names knows. Recordings hold these numbers.
enum class detail_level : std::uint32_t { nothing, exported_symbols, all_symbols, lines };

} // namespace chainpmu::cli::symbols
