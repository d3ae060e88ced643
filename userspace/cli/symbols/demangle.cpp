// SPDX-License-Identifier: MIT
#include "demangle.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

// Or libiberty declares a basename() of its own.
#define HAVE_DECL_BASENAME 1
#include <demangle.h>

namespace chainpmu::cli::symbols {
namespace {

// Empty unless it is mangled.
std::string demangled(const std::string& symbol, int options)
{
    // libiberty's own limit refuses names that real templates reach. This one fits a stack too.
    const int limit = symbol.starts_with("_Z") && symbol.size() < 8192 ? DMGL_NO_RECURSE_LIMIT : 0;
    const bool is_mangled = symbol.starts_with("_Z") || symbol.starts_with("_R");
    const std::unique_ptr<char, void (*)(void*)> plain(
        is_mangled ? cplus_demangle(symbol.c_str(), DMGL_AUTO | options | limit) : nullptr,
        std::free);
    return plain ? plain.get() : "";
}

// "memcpy@@GLIBC_2.17" and "parse.isra.0.cold". A ".part.0" stays, since its function calls it.
std::string_view without_suffix(std::string_view symbol)
{
    std::size_t end = symbol.find('@', 1);
    for (const std::string_view suffix :
         {".isra.", ".constprop.", ".lto_priv.", ".llvm.", ".cold."}) {
        end = std::min(end, symbol.find(suffix, 1));
    }
    symbol = symbol.substr(0, end);
    for (const std::string_view suffix : {".cold", ".localalias"}) {
        symbol.remove_suffix(
            symbol.size() > suffix.size() && symbol.ends_with(suffix) ? suffix.size() : 0);
    }
    return symbol;
}

// The size of an "operator<<" or the like at the start, whose brackets do not nest; or 0.
std::size_t operator_size(std::string_view text)
{
    constexpr std::string_view keyword = "operator";
    if (!text.starts_with(keyword)) {
        return 0;
    }
    for (const std::string_view sign : {"<=>", "<<", ">>", "->", "()", "<", ">"}) {
        if (text.substr(keyword.size()).starts_with(sign)) {
            return keyword.size() + sign.size();
        }
    }
    return 0;
}

// Up to and with the bracket that closes the one at the start.
std::size_t bracketed_size(std::string_view text)
{
    int angles = 0;
    int rounds = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const std::string_view rest = text.substr(index);
        if (const std::size_t size = rest.starts_with("->") ? 2 : operator_size(rest); size > 0) {
            index += size - 1;
            continue;
        }
        rounds += rest[0] == '(' ? 1 : rest[0] == ')' ? -1 : 0;
        // Between round brackets they may be comparisons.
        angles += rounds > 0 ? 0 : rest[0] == '<' ? 1 : rest[0] == '>' ? -1 : 0;
        if (angles == 0 && rounds == 0) {
            return index + 1;
        }
    }
    return text.size();
}

} // namespace

std::string shortened(std::string_view name)
{
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    std::string kept;
    while (!name.empty()) {
        // Rust's "<Type as Trait>::method" and "path::<impl Type>::method" name the function.
        const bool opens_type = kept.empty() || kept.ends_with('<') || name.starts_with("<impl ");
        std::size_t size = std::max<std::size_t>(operator_size(name), 1);
        if (name.starts_with(anonymous)) {
            size = anonymous.size();
        } else if (name.starts_with("[abi:")) {
            size = std::min(name.find(']'), name.size() - 1) + 1;
        } else if (name[0] == '(' || (name[0] == '<' && !opens_type)) {
            size = bracketed_size(name);
            kept += name[0] == '(' ? "()" : "<…>";
        } else {
            kept += name.substr(0, size);
        }
        name.remove_prefix(size);
    }
    return kept;
}

function_name name_of_symbol(std::string_view symbol)
{
    const std::string plain(without_suffix(symbol));
    const std::string full = demangled(plain, DMGL_PARAMS | DMGL_ANSI);
    if (full.empty()) {
        return {plain, plain};
    }
    return {shortened(demangled(plain, DMGL_ANSI)), full};
}

} // namespace chainpmu::cli::symbols
