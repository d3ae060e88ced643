// SPDX-License-Identifier: MIT
// The parts of the catalogue that only the library uses.
#pragma once

#include <chainpmu/catalogue.hpp>

namespace chainpmu::detail {

// catalogue::of_this_machine(), for the sysfs under `root`.
std::vector<catalogue> online_catalogues(const std::filesystem::path& root,
                                         const std::filesystem::path& tables);

// Looks in events() alone. Null if the name is not there.
const catalogue_entry* find_own(const catalogue& catalogue, const std::string& folded);

} // namespace chainpmu::detail
