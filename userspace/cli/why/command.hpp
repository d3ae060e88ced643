// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::why {

command subcommand();

} // namespace chainpmu::cli::why
