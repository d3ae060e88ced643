// SPDX-License-Identifier: MIT
// The parts of the catalogue that only the library uses.
#pragma once

#include "machine/machine.hpp"

#include <chainpmu/catalogue.hpp>

namespace chainpmu::detail {

// catalogue::of_this_machine(), for any machine.
std::vector<catalogue> online_catalogues(const machine& machine,
                                         const std::filesystem::path& tables);

// Looks in events() alone. Null if the name is not there.
const catalogue_entry* find_own(const catalogue& catalogue, const std::string& folded);

} // namespace chainpmu::detail
