// SPDX-License-Identifier: MIT
// Command lines as a shell writes them. No shell is involved.
#pragma once

#include <string>
#include <vector>

namespace chainpmu::cli {

// Takes quotes and backslashes. What only a shell could do, such as a pipe, is a usage_error.
std::vector<std::string> split_command(std::string_view line);
// The reverse.
std::string quote_command(const std::vector<std::string>& words);

} // namespace chainpmu::cli
