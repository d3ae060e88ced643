// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::branches {

command subcommand();

} // namespace chainpmu::cli::branches
