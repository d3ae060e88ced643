// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::run {

command subcommand();

} // namespace chainpmu::cli::run
