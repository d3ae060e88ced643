// SPDX-License-Identifier: MIT
// What one command counted, now or when a baseline was saved.
#pragma once

#include "difference.hpp"

#include <string>
#include <vector>

namespace chainpmu::cli::compare {

// The two quantities that are no events.
inline constexpr std::string_view elapsed_name = "elapsed";
inline constexpr std::string_view memory_name = "peak-memory";

// As JSON and baselines spell them. A plain count has none.
inline constexpr std::string_view nanoseconds_unit = "ns";
inline constexpr std::string_view bytes_unit = "bytes";

struct quantity {
    // The name that the report shows.
    std::string name;
    // The event as -e takes it, if it is one.
    std::string event{};
    std::string unit{};
    // Empty unless it was counted in at least two runs.
    std::optional<series> counted{};
    std::string missing{};
    // It is too small to be measured, and the true value may be lower.
    bool is_upper_bound = false;
};

// Where a command ran.
struct conditions {
    // The model of the cores.
    std::string cpu{};
    // Both are empty in a baseline of version 1.
    std::string kernel{};
    std::string governor{};
};

struct side {
    // From --name, or empty.
    std::string name{};
    // For a file or a report that people pass on, only `program` will do: an argument or a variable
    // may be a secret. Both are quoted for the shell.
    std::string command{};
    std::string program{};
    compare::conditions conditions{};
    std::uint64_t runs = 0;
    std::vector<quantity> quantities{};
};

} // namespace chainpmu::cli::compare
