// SPDX-License-Identifier: MIT
#pragma once

#include "command.hpp"

namespace chainpmu::cli {

// For completion.bash: what the last of the words may become. The first line is "file",
// "directory" or "command" for the shell to look for those, or "words" before the candidates.
std::string complete(const command& root, std::vector<std::string> words);

} // namespace chainpmu::cli
