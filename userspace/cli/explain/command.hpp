// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::explain {

command subcommand();

} // namespace chainpmu::cli::explain
