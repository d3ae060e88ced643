// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli {

command compare_command();

} // namespace chainpmu::cli
