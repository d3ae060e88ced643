// SPDX-License-Identifier: MIT
// The CPUs on which the commands run, which are all of one type.
#pragma once

#include "side.hpp"

#include <filesystem>
#include <set>

namespace chainpmu::cli::compare {

struct place {
    std::set<int> cpus;
    compare::conditions conditions;
};

// All of `listed`, or if that is empty the fastest cores that this process may use. With
// benchmarks from a baseline, they are of the type that those ran on.
place choose_place(const std::set<int>& listed, const std::vector<side>& benchmarks);

// Such as "schedutil", or "none" for CPUs whose frequency the kernel does not set.
std::string governor_of(const std::set<int>& cpus, const std::filesystem::path& root = "/");

} // namespace chainpmu::cli::compare
