// SPDX-License-Identifier: MIT
// Short pieces of code that each provoke one family of events.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace chainpmu::cli::events {

struct workload {
    std::string name;
    // Allocates what is needed, and returns the code to count.
    std::function<void()> (*prepare)();
};

const std::vector<workload>& built_in_workloads();

} // namespace chainpmu::cli::events
