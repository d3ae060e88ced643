// SPDX-License-Identifier: MIT
#include "generated_code.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace chainpmu::cli::symbols {
namespace {

std::optional<std::uint64_t> take_hexadecimal(std::string_view& line)
{
    const std::string_view word = line.substr(0, line.find(' '));
    line.remove_prefix(std::min(line.find_first_not_of(' ', word.size()), line.size()));
    return parse_digits(word.substr(word.starts_with("0x") ? 2 : 0), 16);
}

} // namespace

generated_code::generated_code(const descriptor& map)
{
    constexpr std::size_t chunk_size = std::size_t{64} * 1024;
    std::string chunk(chunk_size, '\0');
    std::string unfinished;
    for (ssize_t size = 0; map.is_open() && unfinished.size() < chunk_size &&
                           (size = read(map.number(), chunk.data(), chunk.size())) > 0;) {
        unfinished.append(chunk, 0, static_cast<std::size_t>(size));
        const std::size_t whole = unfinished.rfind('\n') + 1;
        for (const std::string& line : lines_of(std::string_view(unfinished).substr(0, whole))) {
            add_line(line);
        }
        unfinished.erase(0, whole);
    }
    for (const std::string& line : lines_of(unfinished)) {
        add_line(line);
    }
}

void generated_code::add_line(std::string_view line)
{
    const std::optional<std::uint64_t> start = take_hexadecimal(line);
    const std::optional<std::uint64_t> size = take_hexadecimal(line);
    if (!start || !size || *start + *size <= *start || trim(line).empty()) {
        return;
    }

    function added{*start + *size, trim(line), false};
    auto old = by_start_.upper_bound(*start);
    if (old != by_start_.begin() && std::prev(old)->second.end > *start) {
        --old;
    }
    for (; old != by_start_.end() && old->first < added.end; old = by_start_.erase(old)) {
        added.replaces_another |= old->second.replaces_another || old->second.name != added.name;
    }
    by_start_.emplace(*start, std::move(added));
}

std::string generated_code::name_at(std::uint64_t address) const
{
    const auto after = by_start_.upper_bound(address);
    if (after == by_start_.begin() || address >= std::prev(after)->second.end) {
        return "";
    }
    const function& found = std::prev(after)->second;
    return found.name + (found.replaces_another ? " (or earlier code there)" : "");
}

} // namespace chainpmu::cli::symbols
