// SPDX-License-Identifier: MIT
#pragma once

#include "formula.hpp"

namespace chainpmu::detail::metrics {

// As its file has it.
struct definition {
    std::string name{};
    std::string description{};
    // PublicDescription: in our own files, why the formula is what it is.
    std::string details{};
    std::string expression{};
    std::vector<std::string> groups{};
    double scale = 1;
    std::string unit{};

    // "arm/neoverse-n1", or a file's name.
    std::string source{};
    // "FILE: entry 3 ('ipc')", for messages.
    std::string place{};
    // Its file says that nobody has checked it on silicon.
    bool is_unchecked = false;
    formula parsed{};
};

// For one type of core.
struct metric : definition {
    // Other metrics and the core's constants are filled in, so its names are all in `events`, or
    // the duration.
    formula steps{};
    // In the order in which the formula names them.
    std::vector<std::string> events{};
    // Why no counts would give it a value, or empty.
    std::string obstacle{};
    // The obstacle is a name that means nothing on this core.
    bool has_unknown_name = false;
};

} // namespace chainpmu::detail::metrics
