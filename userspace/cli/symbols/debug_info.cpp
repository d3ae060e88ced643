// SPDX-License-Identifier: MIT
#include "debug_info.hpp"

#include "demangle.hpp"

#include <dwarf.h>

#include <algorithm>
#include <optional>

namespace chainpmu::cli::symbols {
namespace {

// Only a damaged file nests or refers further.
constexpr int deepest_entry = 200;

std::vector<Dwarf_Die> children_of(Dwarf_Die parent)
{
    std::vector<Dwarf_Die> children;
    Dwarf_Die next{};
    for (int end = dwarf_child(&parent, &next); end == 0; end = dwarf_siblingof(&next, &next)) {
        children.push_back(next);
    }
    return children;
}

// The entry that declares a function, and so lies in its namespace or class.
Dwarf_Die declaration_of(Dwarf_Die function)
{
    Dwarf_Attribute link{};
    for (int step = 0;
         step < deepest_entry && (dwarf_attr(&function, DW_AT_abstract_origin, &link) != nullptr ||
                                  dwarf_attr(&function, DW_AT_specification, &link) != nullptr);
         ++step) {
        dwarf_formref_die(&link, &function);
    }
    return function;
}

// Outermost first, without the unit and the entry itself. Entries lie in memory in the tree's
// order.
std::vector<Dwarf_Die> scopes_of(Dwarf_Die entry)
{
    std::vector<Dwarf_Die> scopes;
    Dwarf_Die scope{};
    dwarf_diecu(&entry, &scope, nullptr, nullptr);
    for (Dwarf_Die next{}; dwarf_child(&scope, &next) == 0 && next.addr < entry.addr;) {
        do {
            scope = next;
        } while (dwarf_siblingof(&scope, &next) == 0 && next.addr <= entry.addr);
        if (scope.addr == entry.addr) {
            break;
        }
        scopes.push_back(scope);
    }
    return scopes;
}

// A function that no other file can call has no mangled name.
std::string qualified_name(Dwarf_Die declaration, const std::string& name)
{
    std::string path;
    for (Dwarf_Die scope : scopes_of(declaration)) {
        const int tag = dwarf_tag(&scope);
        if (const char* own = dwarf_diename(&scope)) {
            path.append(own).append("::");
        } else if (tag == DW_TAG_namespace) {
            path += "(anonymous namespace)::";
        } else if (tag != DW_TAG_lexical_block) {
            path += name.starts_with("operator()") ? "{lambda}::" : "{unnamed type}::";
        }
    }
    return path + name;
}

std::optional<Dwarf_Die> inner_scope_at(Dwarf_Die scope, std::uint64_t address)
{
    for (Dwarf_Die child : children_of(scope)) {
        const int tag = dwarf_tag(&child);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
            dwarf_haspc(&child, address) == 1) {
            return child;
        }
    }
    return std::nullopt;
}

} // namespace

debug_info::debug_info(Dwarf* dwarf)
{
    // Clang writes no .debug_aranges, which libdw's own search needs.
    Dwarf_CU* unit = nullptr;
    for (Dwarf_Die entry{};
         dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &entry, nullptr) == 0;) {
        add_ranges(entry, units_);
    }
}

void debug_info::add_ranges(Dwarf_Die entry, range_index& into)
{
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&entry, next, &base, &start, &end)) > 0;) {
        // The linker leaves the functions that it has dropped at 0.
        if (start != 0 && start < end) {
            into.try_emplace(start, covered{end, entry});
        }
    }
}

void debug_info::add_functions(Dwarf_Die scope, range_index& into, int depth)
{
    for (Dwarf_Die child : depth < deepest_entry ? children_of(scope) : std::vector<Dwarf_Die>{}) {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram) {
            add_ranges(child, into);
        }
        if (tag != DW_TAG_inlined_subroutine && dwarf_haschildren(&child) == 1) {
            add_functions(child, into, depth + 1);
        }
    }
}

Dwarf_Die* debug_info::entry_at(range_index& index, std::uint64_t address)
{
    const auto after = index.upper_bound(address);
    const bool is_covered = after != index.begin() && address < std::prev(after)->second.end;
    return is_covered ? &std::prev(after)->second.entry : nullptr;
}

const function_name& debug_info::name_of(Dwarf_Die inlined)
{
    Dwarf_Die declaration = declaration_of(inlined);
    const auto [found, is_new] = names_.try_emplace(declaration.addr);
    if (!is_new) {
        return found->second;
    }

    Dwarf_Attribute attribute{};
    const char* mangled =
        dwarf_formstring(dwarf_attr_integrate(&inlined, DW_AT_linkage_name, &attribute));
    // In C it is an alias for the assembler, such as glibc's "__GI_strlen".
    if (mangled != nullptr && (std::string_view(mangled).starts_with("_Z") ||
                               std::string_view(mangled).starts_with("_R"))) {
        found->second = name_of_symbol(mangled);
    } else if (const char* plain = dwarf_diename(&inlined)) {
        const std::string whole = qualified_name(declaration, plain);
        found->second = {shortened(whole), whole};
    }
    return found->second;
}

std::vector<function_name> debug_info::inlined_at(std::uint64_t address)
{
    const Dwarf_Die* unit = entry_at(units_, address);
    if (unit == nullptr) {
        return {};
    }
    const auto [functions, is_new] = functions_by_unit_.try_emplace(unit->addr);
    if (is_new) {
        add_functions(*unit, functions->second, 0);
    }

    std::vector<function_name> inlined;
    const Dwarf_Die* function = entry_at(functions->second, address);
    for (std::optional scope = function != nullptr ? inner_scope_at(*function, address)
                                                   : std::nullopt;
         scope; scope = inner_scope_at(*scope, address)) {
        if (dwarf_tag(&*scope) == DW_TAG_inlined_subroutine && !name_of(*scope).name.empty()) {
            inlined.push_back(name_of(*scope));
        }
    }
    std::reverse(inlined.begin(), inlined.end());
    return inlined;
}

void debug_info::add_line(std::uint64_t address, code_place& into)
{
    Dwarf_Die* unit = entry_at(units_, address);
    Dwarf_Line* line = unit != nullptr ? dwarf_getsrc_die(unit, address) : nullptr;
    const char* source = dwarf_linesrc(line, nullptr, nullptr);
    if (int number = 0; source != nullptr && dwarf_lineno(line, &number) == 0 && number > 0) {
        into.source = source;
        into.line = static_cast<std::uint32_t>(number);
    }
}

} // namespace chainpmu::cli::symbols
