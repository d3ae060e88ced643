// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli {

std::vector<command> recording_commands();

} // namespace chainpmu::cli
