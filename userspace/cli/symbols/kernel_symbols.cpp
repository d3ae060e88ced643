// SPDX-License-Identifier: MIT
#include "kernel_symbols.hpp"

#include "support/text.hpp"

#include <elf.h>

#include <algorithm>
#include <fstream>
#include <optional>

namespace chainpmu::cli::symbols {
namespace {

// From "ffff800080010000 T name\t[module]". Empty for what is no code.
std::optional<kernel_symbol> parse_kallsyms_line(std::string_view line)
{
    const std::size_t space = line.find(' ');
    if (space == std::string_view::npos || space + 3 >= line.size() || line[space + 3] == '$' ||
        std::string_view("tTwW").find(line[space + 1]) == std::string_view::npos) {
        return std::nullopt;
    }
    const std::size_t tab = line.find('\t', space);
    return kernel_symbol{parse_digits(line.substr(0, space), 16).value_or(0),
                         std::string(line.substr(space + 3, tab - space - 3)),
                         tab != std::string_view::npos};
}

bool marks_start(const kernel_symbol& each)
{
    return each.name == "_text" || each.name == "_stext";
}

} // namespace

std::string kernel_build_id()
{
    std::ifstream notes("/sys/kernel/notes", std::ios::binary);
    const auto padded = [&](std::size_t size) {
        std::string bytes((size + 3) / 4 * 4, '\0');
        notes.read(bytes.data(), std::ssize(bytes));
        return bytes.substr(0, size);
    };
    for (Elf64_Nhdr header{}; notes.read(reinterpret_cast<char*>(&header), sizeof(header));) {
        const std::string owner = padded(header.n_namesz);
        std::string content = padded(header.n_descsz);
        if (header.n_type == NT_GNU_BUILD_ID && owner.starts_with("GNU")) {
            return content;
        }
    }
    return "";
}

kernel_symbol kernel_start()
{
    std::ifstream listed("/proc/kallsyms");
    for (std::string line; std::getline(listed, line);) {
        if (const std::optional<kernel_symbol> next = parse_kallsyms_line(line);
            next && marks_start(*next)) {
            return *next;
        }
    }
    return {0, "_text"};
}

kernel_symbols::kernel_symbols()
{
    std::ifstream listed("/proc/kallsyms");
    for (std::string line; std::getline(listed, line);) {
        std::optional<kernel_symbol> next = parse_kallsyms_line(line);
        if (next && next->address != 0) {
            sorted_.push_back(std::move(*next));
        } else if (next && marks_start(*next)) {
            break;
        }
    }
    // Only the modules' are out of order.
    const auto lower = [](const kernel_symbol& one, const kernel_symbol& other) {
        return one.address < other.address;
    };
    const auto unsorted = std::is_sorted_until(sorted_.begin(), sorted_.end(), lower);
    std::stable_sort(unsorted, sorted_.end(), lower);
    std::inplace_merge(sorted_.begin(), unsorted, sorted_.end(), lower);
}

const kernel_symbol* kernel_symbols::at(std::uint64_t address) const
{
    // The list has no sizes. Further on lies code that it lacks, such as an unloaded module's.
    constexpr std::uint64_t largest_function = std::uint64_t{64} * 1024;
    const auto after =
        std::partition_point(sorted_.begin(), sorted_.end(),
                             [&](const kernel_symbol& each) { return each.address <= address; });
    const bool is_near =
        after != sorted_.begin() && address - std::prev(after)->address < largest_function;
    return is_near ? &*std::prev(after) : nullptr;
}

std::uint64_t kernel_symbols::address_of(std::string_view name) const
{
    const auto found = std::find_if(sorted_.begin(), sorted_.end(),
                                    [&](const kernel_symbol& each) { return each.name == name; });
    return found != sorted_.end() ? found->address : 0;
}

} // namespace chainpmu::cli::symbols
