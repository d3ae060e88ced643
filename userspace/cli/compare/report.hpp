// SPDX-License-Identifier: MIT
#pragma once

#include "outcome.hpp"

namespace chainpmu::cli::compare {

std::string as_text(const outcome& compared);
// People pass these two on, so they name the programs without their arguments.
std::string as_markdown(const outcome& compared);
std::string as_json(const outcome& compared);

} // namespace chainpmu::cli::compare
