// SPDX-License-Identifier: MIT
// mapfile.csv, which says where each model's list is.
#pragma once

#include "machine/cpu_model.hpp"

namespace chainpmu::detail {

// Folders, relative to the mapfile's.
struct model_folders {
    // Empty if no row matches.
    std::string own;
    // Of the vendor's other models, nearest first.
    std::vector<std::string> siblings;
};

// Empty if there is no such file.
model_folders read_mapfile(const std::filesystem::path& file, const cpu_model& model);

} // namespace chainpmu::detail
