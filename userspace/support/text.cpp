// SPDX-License-Identifier: MIT
#include "text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <locale>
#include <numeric>

namespace chainpmu::inline support {
namespace {

constexpr std::size_t longest_quoted = 200;

std::string shift_letters(std::string_view text, char from, char to)
{
    std::string shifted(text);
    for (char& letter : shifted) {
        if (letter >= from && letter <= from + ('z' - 'a')) {
            letter = static_cast<char>(letter - from + to);
        }
    }
    return shifted;
}

// The length of the first character, or 0 if a terminal must not see it.
std::size_t printable_length(std::string_view text)
{
    if (text.front() >= ' ' && text.front() <= '~') {
        return 1;
    }

    const auto* const begin = reinterpret_cast<const char8_t*>(text.data());
    const char8_t* end = begin;
    char32_t code = 0;
    char32_t* unused = nullptr;
    std::mbstate_t state{};
    std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
        .in(state, begin, begin + text.size(), end, &code, &code + 1, unused);

    const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < 0xa0 || reorders || is_surrogate ? 0 : static_cast<std::size_t>(end - begin);
}

std::size_t edit_distance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);

    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string join(const std::vector<std::string>& words, std::string_view separator)
{
    std::string text;
    for (const std::string& word : words) {
        text.append(&word == words.data() ? "" : separator).append(word);
    }
    return text;
}

std::vector<std::string> split(std::string_view text, char separator)
{
    std::vector<std::string> words;
    for (std::size_t begin = 0; !text.empty() && begin <= text.size();) {
        const std::size_t end = std::min(text.find(separator, begin), text.size());
        words.emplace_back(text.substr(begin, end - begin));
        begin = end + 1;
    }
    return words;
}

std::vector<std::string> lines_of(std::string_view content)
{
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    content.remove_prefix(content.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    return split(content, content.find('\n') == std::string_view::npos ? '\r' : '\n');
}

std::string trim(std::string_view text, std::string_view padding)
{
    text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(padding) + 1));
}

std::string lower(std::string_view text)
{
    return shift_letters(text, 'A', 'a');
}

std::string upper(std::string_view text)
{
    return shift_letters(text, 'a', 'A');
}

std::string fold(std::string_view name)
{
    std::string folded = lower(name);
    std::replace(folded.begin(), folded.end(), '-', '_');
    return folded;
}

std::string hex(std::uint64_t number)
{
    std::array<char, 16> digits{};
    return "0x" +
           std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr);
}

std::optional<std::uint64_t> parse_digits(std::string_view text, int base)
{
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
    return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> parse_number(std::string_view text)
{
    return text.starts_with("0x") || text.starts_with("0X") ? parse_digits(text.substr(2), 16)
                                                            : parse_digits(text, 10);
}

std::optional<double> parse_real(std::string_view text)
{
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    const bool is_sound = error == std::errc{} && end == text.end() && std::isfinite(number);
    return is_sound && !std::signbit(number) ? std::optional(number) : std::nullopt;
}

std::string printable(std::string_view text)
{
    std::string result;
    while (!text.empty()) {
        const std::size_t length = printable_length(text);
        if (length == 0) {
            // The ninth bit keeps a leading zero.
            result += "\\x" + hex(0x100U | static_cast<unsigned char>(text.front())).substr(3);
        }
        result += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

std::string in_quotes(std::string_view text)
{
    return '\'' + printable(text.substr(0, longest_quoted)) +
           (text.size() > longest_quoted ? "...'" : "'");
}

std::vector<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates)
{
    word = word.substr(0, longest_quoted);
    std::vector<std::pair<std::size_t, std::string>> ranked;

    for (const std::string& candidate : candidates) {
        const std::size_t distance = edit_distance(word, candidate);
        const bool is_part = word.size() > 2 && candidate.find(word) != std::string::npos;
        if (distance <= word.size() / 3 + 1 || is_part) {
            ranked.emplace_back(distance, candidate);
        }
    }
    std::sort(ranked.begin(), ranked.end());
    ranked.resize(std::min<std::size_t>(ranked.size(), 3));

    std::vector<std::string> names;
    names.reserve(ranked.size());
    for (auto& [distance, name] : ranked) {
        names.push_back(std::move(name));
    }
    return names;
}

} // namespace chainpmu::inline support
