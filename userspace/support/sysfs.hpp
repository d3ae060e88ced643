// SPDX-License-Identifier: MIT
// The kernel's small text files, and its way to list CPUs and bits.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace chainpmu::inline support {

// Empty if the file cannot be read.
std::string first_line(const std::filesystem::path& file);
// Sorted, and empty if there is no such folder.
std::vector<std::string> list_folder(const std::filesystem::path& folder);

// From "0-3,8". Empty if that is not such a list.
std::optional<std::set<int>> parse_ranges(std::string_view list);
// "CPU 2" or "CPUs 0-3,8".
std::string name_cpus(const std::set<int>& cpus);

std::filesystem::path cpu_folder(int cpu, const std::filesystem::path& root = "/");
// The "online", "offline" or "present" CPUs.
std::set<int> cpus_that_are(const std::string& state, const std::filesystem::path& root = "/");

} // namespace chainpmu::inline support
