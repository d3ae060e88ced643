// SPDX-License-Identifier: MIT
#pragma once

#include "profile.hpp"

#include <functional>

namespace chainpmu::cli::profiles {

using text_sink = std::function<void(std::string_view)>;

// A line for each stack, as other flame graph tools read it: "program;main;work 1234".
void write_folded(const call_tree& tree, const std::vector<label>& labels, const text_sink& sink);

// The children of each node, in the order of their names.
std::vector<std::vector<std::uint32_t>> sorted_children(const call_tree& tree,
                                                        const std::vector<label>& labels);

} // namespace chainpmu::cli::profiles
