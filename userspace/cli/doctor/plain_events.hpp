// SPDX-License-Identifier: MIT
// Whether the tools that name no PMU work, and what would mend the board for good.
#pragma once

#include "experiments.hpp"
#include "finding.hpp"

namespace chainpmu::cli::doctor {

// Whether the kernel's own driver lacks a CPU, or its interrupt on one.
bool in_tree_is_broken(const survey& machine, const experiments& tried);

// Empty if plain events were not tried, or if other findings say why they fail.
std::optional<finding> judge_plain_events(const survey& machine, const experiments& tried);
std::vector<finding> lasting_fixes(const survey& machine, const experiments& tried);

} // namespace chainpmu::cli::doctor
