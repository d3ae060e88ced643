// SPDX-License-Identifier: MIT
#pragma once

#include "recorder/call_tree.hpp"

namespace chainpmu::cli::record {

using namespace recorder;

// An SVG that refers to nothing outside it, and has no script. `unit` is what the weights count.
std::string flame_graph(const named_stacks& stacks, const std::string& title,
                        const std::string& unit);

} // namespace chainpmu::cli::record
