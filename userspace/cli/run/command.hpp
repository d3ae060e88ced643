// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli {

command run_command();

} // namespace chainpmu::cli
