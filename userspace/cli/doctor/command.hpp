// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::doctor {

command subcommand();

} // namespace chainpmu::cli::doctor
