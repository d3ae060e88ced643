// SPDX-License-Identifier: MIT
// The file that keeps the counts of benchmarks: any number with names, and one without.
#pragma once

#include "side.hpp"

namespace chainpmu::cli::compare {

std::vector<side> read_baseline(const std::string& file);

// The benchmark for each of the commands' names. Throws if one has none.
std::vector<side> benchmarks_named(const std::vector<std::string>& names,
                                   const std::vector<side>& baseline, const std::string& file);

// What a file that is about to be saved over holds now. If that is no baseline, a benchmark without
// a name replaces it, and adding one with a name throws.
std::vector<side> benchmarks_to_keep(const std::string& file, bool adds_names);

// Each of `measured` replaces the benchmark of its name among `kept`, or follows them.
std::string baseline_text(std::vector<side> kept, const std::vector<side>& measured);

} // namespace chainpmu::cli::compare
