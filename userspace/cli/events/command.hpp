// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::events {

command subcommand();

} // namespace chainpmu::cli::events
