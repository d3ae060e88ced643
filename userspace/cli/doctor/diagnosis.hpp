// SPDX-License-Identifier: MIT
#pragma once

#include "experiments.hpp"
#include "finding.hpp"

namespace chainpmu::cli::doctor {

std::vector<finding> diagnose(const survey& machine, const experiments& tried);

} // namespace chainpmu::cli::doctor
