// SPDX-License-Identifier: MIT
#include "symbols.hpp"

#include "support/text.hpp"

#include <cxxabi.h>
#include <elfutils/libdwfl.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>

namespace chainpmu::cli::recorder {
namespace {

std::string demangled(const std::string& name)
{
    const std::unique_ptr<char, void (*)(void*)> plain(
        name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
        std::free);
    return plain ? plain.get() : name;
}

std::vector<GElf_Phdr> code_segments(Elf* elf)
{
    std::vector<GElf_Phdr> segments;
    GElf_Phdr next{};
    for (int index = 0; gelf_getphdr(elf, index, &next) != nullptr; ++index) {
        if (next.p_type == PT_LOAD && (next.p_flags & PF_X) != 0) {
            segments.push_back(next);
        }
    }
    return segments;
}

// Chooses among a function's aliases: "malloc" is plainer than "__libc_malloc".
bool is_plainer(std::string_view one, std::string_view other)
{
    return std::pair(one.find_first_not_of('_'), one.size()) <
           std::pair(other.find_first_not_of('_'), other.size());
}

} // namespace

symbol_table symbol_table::of_program(const std::string& file)
{
    symbol_table table;
    if (std::error_code missing;
        !file.starts_with('/') || !std::filesystem::is_regular_file(file, missing)) {
        return table;
    }
    // With this variable set, libdw would tell a server what was profiled, and wait for it.
    unsetenv("DEBUGINFOD_URLS");

    static const Dwfl_Callbacks callbacks{dwfl_build_id_find_elf, dwfl_standard_find_debuginfo,
                                          dwfl_offline_section_address, nullptr};
    const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&callbacks), dwfl_end);
    Dwfl_Module* module = dwfl_report_elf(session.get(), file.c_str(), file.c_str(), -1, 0, true);
    GElf_Addr bias = 0;
    Elf* elf = module != nullptr ? dwfl_module_getelf(module, &bias) : nullptr;
    if (elf == nullptr) {
        return table;
    }

    const std::vector<GElf_Phdr> segments = code_segments(elf);
    for (int index = dwfl_module_getsymtab(module) - 1; index > 0; --index) {
        GElf_Sym found{};
        GElf_Addr address = 0;
        const char* name =
            dwfl_module_getsym_info(module, index, &found, &address, nullptr, nullptr, nullptr);
        address -= bias;
        const auto segment = std::find_if(segments.begin(), segments.end(), [&](const auto& each) {
            return address - each.p_vaddr < each.p_filesz;
        });
        // Without a size, it would give its name to the stripped code that follows.
        if (name == nullptr || found.st_size == 0 || segment == segments.end() ||
            GELF_ST_TYPE(found.st_info) == STT_TLS) {
            continue;
        }
        const std::uint64_t start = address - segment->p_vaddr + segment->p_offset;
        const symbol next{start + found.st_size, name};
        if (symbol& kept = table.by_start_.try_emplace(start, next).first->second;
            is_plainer(next.name, kept.name)) {
            kept = next;
        }
    }
    return table;
}

symbol_table symbol_table::of_kernel()
{
    symbol_table table;
    std::ifstream listed("/proc/kallsyms");
    // "ffff800080010000 T name\t[module]". A user who may not know the addresses gets zeros.
    for (std::string line; std::getline(listed, line);) {
        const std::size_t space = line.find(' ');
        const std::uint64_t address = parse_digits(line.substr(0, space), 16).value_or(0);
        if (address == 0 || space + 3 >= line.size() || line[space + 3] == '$') {
            continue;
        }
        if (std::string_view("tTwW").find(line[space + 1]) != std::string_view::npos) {
            table.by_start_.emplace_hint(
                table.by_start_.end(), address,
                symbol{UINT64_MAX, line.substr(space + 3, line.find('\t') - space - 3)});
        }
    }
    return table;
}

std::string symbol_table::name_at(std::uint64_t offset) const
{
    const auto after = by_start_.upper_bound(offset);
    if (after == by_start_.begin() || offset >= std::prev(after)->second.end) {
        return "";
    }
    return demangled(std::prev(after)->second.name);
}

} // namespace chainpmu::cli::recorder
