// SPDX-License-Identifier: MIT
// The names of functions. Only this file's source knows libdw.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace chainpmu::cli::recorder {

class symbol_table {
public:
    // Each table is empty if its file cannot be read. A program's separate debug file is read too.
    static symbol_table of_program(const std::string& file);
    static symbol_table of_kernel();

    // Demangled, or empty. It takes an offset in the file, or an address in the kernel.
    [[nodiscard]] std::string name_at(std::uint64_t offset) const;

private:
    struct symbol {
        std::uint64_t end;
        std::string name;
    };

    std::map<std::uint64_t, symbol> by_start_;
};

} // namespace chainpmu::cli::recorder
