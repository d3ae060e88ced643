// SPDX-License-Identifier: MIT
#pragma once

#include "frame/command.hpp"

namespace chainpmu::cli {

command explain_command();
command branches_command();
command memory_command();

inline std::vector<command> recording_commands()
{
    return {explain_command(), branches_command(), memory_command()};
}

} // namespace chainpmu::cli
