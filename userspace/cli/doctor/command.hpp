// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli {

command doctor_command();

} // namespace chainpmu::cli
