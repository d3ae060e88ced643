// SPDX-License-Identifier: MIT
// The forms in which the findings are printed.
#pragma once

#include "experiments.hpp"
#include "finding.hpp"

namespace chainpmu::cli::doctor {

std::string as_text(const survey& machine, const std::vector<finding>& findings);
std::string as_csv(const std::vector<finding>& findings);
std::string as_json(const survey& machine, const std::vector<finding>& findings, bool healthy);
// Markdown, with each experiment on each CPU. Nothing in it tells one machine from its like.
std::string as_bug_report(const survey& machine, const experiments& tried,
                          const std::vector<finding>& findings);

} // namespace chainpmu::cli::doctor
