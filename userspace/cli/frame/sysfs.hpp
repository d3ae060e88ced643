// SPDX-License-Identifier: MIT
// The kernel's small text files, and its way to list CPUs.
#pragma once

#include <optional>
#include <set>
#include <string>

namespace chainpmu::cli {

// Empty if the file cannot be read.
std::string first_line(const std::string& path);

// From "0-3,8". Empty if that is not such a list.
std::optional<std::set<int>> parse_cpus(const std::string& list);
// "CPU 2" or "CPUs 0-3,8".
std::string name_cpus(const std::set<int>& cpus);

// "online", "offline" or "present" ones.
std::set<int> cpus_that_are(const std::string& state);

} // namespace chainpmu::cli
