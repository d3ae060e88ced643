// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::record {

command subcommand();

} // namespace chainpmu::cli::record
