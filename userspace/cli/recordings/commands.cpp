// SPDX-License-Identifier: MIT
#include "commands.hpp"

namespace chainpmu::cli {

std::vector<command> recording_commands()
{
    return {};
}

} // namespace chainpmu::cli
