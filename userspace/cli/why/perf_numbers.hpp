// SPDX-License-Identifier: MIT
// Numbers as perf writes them in any locale. Each parser gives nothing for what is no such number.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace chainpmu::cli::why {

// With ASCII for the spaces and the apostrophe that locales and web pages put in.
std::string with_plain_separators(std::string line);

// A count in the ordinary text, which is never a fraction: "1,234,567", "1.234" or "12 345".
std::optional<std::uint64_t> parse_grouped(const std::string& text);

// A count of -x or -j, which perf does not group: "1234", "1234.000000", or as a spreadsheet has
// saved it. Not "1.234" or "1.000", which may have been either.
std::optional<std::uint64_t> parse_whole(const std::string& text);

// A time or a percentage, whose last point or comma is the decimal one: "1,234.56" or "1.234,56".
std::optional<double> parse_decimal(const std::string& text);

} // namespace chainpmu::cli::why
