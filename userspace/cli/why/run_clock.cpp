// SPDX-License-Identifier: MIT
#include "run_clock.hpp"

#include "support/text.hpp"

#include <unistd.h>

#include <fstream>

namespace chainpmu::cli::why {

std::map<std::string, std::string> named_values_in(const std::string& file)
{
    std::map<std::string, std::string> values;
    std::ifstream lines(file);
    for (std::string name, value; lines >> name && std::getline(lines, value);) {
        values[trim(name, ":")] = trim(value);
    }
    return values;
}

double tick_seconds()
{
    return 1 / static_cast<double>(sysconf(_SC_CLK_TCK));
}

} // namespace chainpmu::cli::why
