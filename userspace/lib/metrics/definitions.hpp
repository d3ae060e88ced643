// SPDX-License-Identifier: MIT
// Finding and reading the files that define metrics.
#pragma once

#include "core.hpp"
#include "metric.hpp"

namespace chainpmu::detail::metrics {

constexpr std::size_t most_metrics = 2000;

struct definitions {
    // By folded name.
    std::map<std::string, definition> by_name;
    // What the core cannot tell, in plain words.
    std::string cannot_tell;
};

// Ours, perf's table of this core, $CHAINPMU_METRICS and then `own_files`, which may be folders.
// Of two with one name, the later holds.
definitions read_definitions(const core& core, const std::vector<std::filesystem::path>& own_files);

} // namespace chainpmu::detail::metrics
