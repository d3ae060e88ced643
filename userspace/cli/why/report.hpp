// SPDX-License-Identifier: MIT
#pragma once

#include "explanation.hpp"

namespace chainpmu::cli::why {

// With `lists_all`, every type of core is shown in full, with every metric.
std::string screen(const observation& seen, const explanation& whole, bool lists_all);
std::string as_json(const observation& seen, const explanation& whole);

} // namespace chainpmu::cli::why
