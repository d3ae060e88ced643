// SPDX-License-Identifier: MIT
// The names of a program's or a library's code.
#pragma once

#include "code_place.hpp"
#include "stubs.hpp"

#include <map>

struct Dwfl;
struct Dwfl_Module;

namespace chainpmu::cli::symbols {

class debug_info;

class symbol_table {
public:
    // `binary` has the code, and `debug` more symbols for it; one of them may be null. Debug files
    // that are installed are found too, and nothing is downloaded. Code without a name is called
    // after `title`.
    symbol_table(std::shared_ptr<elf_file> binary, const std::shared_ptr<elf_file>& debug,
                 std::string title);
    symbol_table(const symbol_table&) = delete;
    symbol_table& operator=(const symbol_table&) = delete;
    ~symbol_table();

    [[nodiscard]] detail_level detail() const noexcept { return detail_; }
    code_place place_at(std::uint64_t address, bool with_line);

private:
    struct symbol {
        std::uint64_t start;
        std::uint64_t end;
        const char* name;
        bool has_size;
    };

    void read_symbols(Dwfl_Module* module);
    void end_sizeless_symbols();
    void name_wrapped_functions();
    [[nodiscard]] const symbol* symbol_at(std::uint64_t address) const;
    [[nodiscard]] std::optional<function_name> stub_at(std::uint64_t address);
    [[nodiscard]] std::uint64_t start_of_unnamed(std::uint64_t address);
    const std::vector<address_range>& ranges();

    std::shared_ptr<elf_file> binary_;
    std::string title_;
    std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
    std::unique_ptr<debug_info> debug_info_;
    std::uint64_t dwarf_bias_ = 0;
    detail_level detail_ = detail_level::nothing;
    // Sorted, and none begins inside another.
    std::vector<symbol> symbols_;
    std::vector<address_range> plt_sections_;

    // These are filled as they are needed.
    std::optional<std::vector<address_range>> ranges_;
    std::optional<std::vector<plt_entry>> plt_entries_;
    std::map<const char*, function_name> names_;
};

} // namespace chainpmu::cli::symbols
