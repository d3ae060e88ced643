// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::stat {

command subcommand();

} // namespace chainpmu::cli::stat
