// SPDX-License-Identifier: MIT
#pragma once

#include <string>

namespace chainpmu::cli {

// All of a file or a pipe of at most 2 MiB, or of standard input for "-".
std::string read_input(const std::string& path);

} // namespace chainpmu::cli
