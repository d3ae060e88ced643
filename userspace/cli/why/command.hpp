// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli {

command why_command();

} // namespace chainpmu::cli
