// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::compare {

command subcommand();

} // namespace chainpmu::cli::compare
