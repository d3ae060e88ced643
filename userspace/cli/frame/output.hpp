// SPDX-License-Identifier: MIT
// Writing text, some of which comes from tables, files or processes.
#pragma once

#include <cstdio>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace chainpmu::cli {

// Both throw if the stream cannot be written. main() flushes standard output.
void print(std::string_view text, std::FILE* stream = stdout);
void flush(std::FILE* stream = stdout);

// One printable line on standard error, after "chainpmu: ".
void complain(std::string_view message);
// what(), without the "chainpmu: " that the library puts first.
std::string message_of(const std::exception& error);

// With \xNN for each byte of a control character, of a mark that reorders text, or of bad UTF-8.
std::string printable(std::string_view text);
// printable(), in quotes, and cut short if it is far longer than a name or a path.
std::string in_quotes(std::string_view text);

enum class style { plain, bold, dim, good, warning, bad };

// In that style if the stream is a terminal and NO_COLOR is not set. The text is not escaped.
std::string paint(std::string_view text, style style, std::FILE* stream = stdout);
// Whether it can redraw a line, as a progress bar does.
bool is_terminal(std::FILE* stream);

// "1,234,567" in any locale.
std::string with_commas(unsigned long long number);

std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& words, std::string_view separator);

} // namespace chainpmu::cli
