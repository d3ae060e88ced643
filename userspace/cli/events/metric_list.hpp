// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli::events {

command metrics_command();

} // namespace chainpmu::cli::events
