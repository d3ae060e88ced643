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

// A formula of the form A / B, which "chainpmu stat" shows beside A's count on any processor.
struct simple_ratio {
    // By plain_name().
    std::string numerator;
    std::string denominator;
    double scale;
    std::string unit;
};

// The entries of our own files that have a StatUnit.
const std::vector<simple_ratio>& simple_ratios();

} // namespace chainpmu::detail::metrics
