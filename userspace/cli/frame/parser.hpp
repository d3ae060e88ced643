// SPDX-License-Identifier: MIT
#pragma once

#include "command.hpp"

namespace chainpmu::cli {

// Runs the command that the words select, or prints help. Returns the exit status.
int parse_and_run(const command& root, std::vector<std::string> words);

} // namespace chainpmu::cli
