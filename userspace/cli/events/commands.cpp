// SPDX-License-Identifier: MIT
#include "commands.hpp"

namespace chainpmu::cli {

std::vector<command> event_commands()
{
    return {};
}

} // namespace chainpmu::cli
