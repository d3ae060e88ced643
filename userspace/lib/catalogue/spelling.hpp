// SPDX-License-Identifier: MIT
// Names and numbers as people write them. ASCII only, whatever the locale.
#pragma once

#include "text.hpp"

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>

namespace chainpmu::detail {

// The form in which names are compared: lower case, with '_' for '-'.
inline std::string fold(std::string_view name)
{
    std::string folded(name);
    for (char& letter : folded) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        } else if (letter == '-') {
            letter = '_';
        }
    }
    return folded;
}

inline std::string upper(std::string text)
{
    for (char& letter : text) {
        if (letter >= 'a' && letter <= 'z') {
            letter = static_cast<char>(letter - 'a' + 'A');
        }
    }
    return text;
}

inline std::string trim(std::string_view text, std::string_view padding = " \t\r\n")
{
    const std::size_t first = text.find_first_not_of(padding);
    return first == std::string_view::npos
               ? std::string()
               : std::string(text.substr(first, text.find_last_not_of(padding) + 1 - first));
}

// Empty unless all of the text is a number that fits.
inline std::optional<std::uint64_t> parse_digits(std::string_view text, int base)
{
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
    return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

// Hexadecimal after "0x", or else decimal. Not "040", which could be either, or octal.
inline std::optional<std::uint64_t> parse_integer(std::string_view text)
{
    if (text.starts_with("0x") || text.starts_with("0X")) {
        return parse_digits(text.substr(2), 16);
    }
    const std::optional<std::uint64_t> number = parse_digits(text, 10);
    return text.starts_with('0') && number > 9U ? std::nullopt : number;
}

} // namespace chainpmu::detail
