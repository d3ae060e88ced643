// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::report {

command subcommand();

} // namespace chainpmu::cli::report
