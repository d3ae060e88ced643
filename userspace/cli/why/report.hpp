// SPDX-License-Identifier: MIT
#pragma once

#include "analysis.hpp"

namespace chainpmu::cli::why {

// With `lists_all`, every metric takes the place of the rates behind the largest share.
std::string screen(const observation& seen, const std::vector<analysis>& cores, bool lists_all);
std::string as_json(const observation& seen, const std::vector<analysis>& cores);

} // namespace chainpmu::cli::why
