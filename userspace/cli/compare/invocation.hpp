// SPDX-License-Identifier: MIT
// One of the commands that are compared, as the user gave it.
#pragma once

#include <string>
#include <vector>

namespace chainpmu::cli::compare {

struct invocation {
    // Splits "NAME=value ./program argument". Throws usage_error.
    static invocation of(const std::string& line);

    std::string line;
    // Each is "NAME=value".
    std::vector<std::string> environment{};
    std::vector<std::string> words{};

    // For the shell, before each run. May be empty.
    std::string prepare{};
    int expected_status = 0;
};

} // namespace chainpmu::cli::compare
