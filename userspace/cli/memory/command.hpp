// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::memory {

command subcommand();

} // namespace chainpmu::cli::memory
