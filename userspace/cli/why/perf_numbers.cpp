// SPDX-License-Identifier: MIT
#include "perf_numbers.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace chainpmu::cli::why {

std::string with_plain_separators(std::string line)
{
    for (const auto& [wide, plain] : {std::pair<std::string_view, const char*>{"\u00a0", " "},
                                      {"\u202f", " "},
                                      {"\u2009", " "},
                                      {"\u2019", "'"}}) {
        std::string replaced;
        std::size_t start = 0;
        for (std::size_t at = 0; (at = line.find(wide, start)) != std::string::npos;) {
            replaced.append(line, start, at - start).append(plain);
            start = at + wide.size();
        }
        line = replaced.append(line, start);
    }
    return line;
}

std::optional<std::uint64_t> parse_grouped(const std::string& text)
{
    const std::size_t first = text.find_first_of(",.' ");
    if (first == std::string::npos) {
        return parse_digits(text, 10);
    }
    // India has groups of two before the last.
    const std::vector<std::string> groups = split(text, text[first]);
    const bool is_grouped =
        first >= 1 && first <= 3 && text.front() != '0' && groups.back().size() == 3 &&
        std::all_of(groups.begin() + 1, groups.end(),
                    [](const std::string& each) { return each.size() == 2 || each.size() == 3; });
    return is_grouped ? parse_digits(join(groups, ""), 10) : std::nullopt;
}

std::optional<std::uint64_t> parse_whole(const std::string& text)
{
    if (const std::optional<std::uint64_t> grouped = parse_grouped(text)) {
        const bool may_be_fraction = std::count(text.begin(), text.end(), '.') == 1;
        return may_be_fraction ? std::nullopt : grouped;
    }
    const std::size_t point = text.find_last_of(".,");
    if (point != std::string::npos && text.find_first_not_of('0', point + 1) == std::string::npos) {
        return parse_grouped(text.substr(0, point));
    }
    const std::optional<double> real = parse_decimal(text);
    return real && *real == std::floor(*real) && *real < 0x1p64
               ? std::optional(static_cast<std::uint64_t>(*real))
               : std::nullopt;
}

std::optional<double> parse_decimal(const std::string& text)
{
    const std::size_t point = text.find_last_of(".,");
    const bool is_whole = point == std::string::npos || text.find(text[point]) != point;
    const std::optional<std::uint64_t> whole =
        parse_grouped(is_whole ? text : text.substr(0, point));
    if (!whole) {
        return parse_real(text);
    }
    return parse_real(std::to_string(*whole) + (is_whole ? "" : '.' + text.substr(point + 1)));
}

} // namespace chainpmu::cli::why
