// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace chainpmu::detail {

std::string join(const std::vector<std::string>& words, std::string_view separator);
std::vector<std::string> split(const std::string& text, char separator);

// "0x1f".
std::string hex(std::uint64_t number);

// With control characters as \xNN, so that a user's name cannot drive a terminal.
std::string printable(std::string_view text);

// printable(), in quotes, and cut short if it is far longer than any name.
std::string in_quotes(std::string_view text);

// Up to three of the candidates, nearest first. None if all are far off.
std::vector<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates);

} // namespace chainpmu::detail
