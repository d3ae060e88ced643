// SPDX-License-Identifier: MIT
// Words and numbers as people write them, whatever the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace chainpmu::inline support {

std::string join(const std::vector<std::string>& words, std::string_view separator);
// The reverse of join(): "a," has two words, and "" has none.
std::vector<std::string> split(std::string_view text, char separator);
// Of a text file, without a byte order mark. A line that ended in CRLF keeps its CR.
std::vector<std::string> lines_of(std::string_view content);
std::string trim(std::string_view text, std::string_view padding = " \t\r\n");

// These three change ASCII only.
std::string lower(std::string_view text);
std::string upper(std::string_view text);
// The form in which names are compared: lower case, with '_' for '-'.
std::string fold(std::string_view name);

// "0x1f".
std::string hex(std::uint64_t number);
// Empty unless all of the text is a number that fits.
std::optional<std::uint64_t> parse_digits(std::string_view text, int base);
// Hexadecimal after "0x", or else decimal: "040" is forty, as in perf.
std::optional<std::uint64_t> parse_number(std::string_view text);
// "1.5" or "2e9": finite, and not negative.
std::optional<double> parse_real(std::string_view text);

// With \xNN for each byte of a control character, of a mark that reorders text, or of bad UTF-8.
std::string printable(std::string_view text);
// printable(), in quotes, and cut short if it is far longer than a name or a path.
std::string in_quotes(std::string_view text);

// Up to three of the candidates, nearest first. None if all are far off.
std::vector<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates);

} // namespace chainpmu::inline support
