// SPDX-License-Identifier: MIT
// Writing text, some of which comes from tables, files or processes.
#pragma once

#include "support/error.hpp"
#include "support/text.hpp"

#include <cstdio>

namespace chainpmu::cli {

// Both throw if the stream cannot be written. main() flushes standard output.
void print(std::string_view text, std::FILE* stream = stdout);
void flush(std::FILE* stream = stdout);

// One printable line on standard error, after "chainpmu: ".
void complain(std::string_view message);

enum class style { plain, bold, dim, good, warning, bad };

// In that style if the stream is a terminal and NO_COLOR is not set. The text is not escaped.
std::string paint(std::string_view text, style style, std::FILE* stream = stdout);
// Whether the stream can redraw a line, as a progress bar does.
bool is_terminal(std::FILE* stream);

// Breaks at spaces, so a word that is longer than `width` has a line to itself.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

// printable() in lines of 80 columns: the first starts with `lead`, and the rest below its end.
std::string wrapped(std::string_view lead, std::string_view text);

// "1,234,567" in any locale.
std::string with_commas(unsigned long long number);

} // namespace chainpmu::cli
