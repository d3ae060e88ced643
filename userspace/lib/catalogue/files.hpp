// SPDX-License-Identifier: MIT
// Finding and reading the files of tables.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace chainpmu::detail {

// For a file, and for all the files of one model together. Linux 6.12's largest model has 135 KiB.
constexpr std::size_t largest_table = std::size_t{2} << 20;

// In a folder of tables, the file that save_event_table() writes.
constexpr std::string_view probed_file = "probed.json";

// The header of a file of ours. Raise a version only for a change that older releases would
// misread: they ignore unknown keys.
struct file_format {
    std::string_view name;
    std::uint64_t version;
};

// That of `probed_file`.
constexpr std::string_view saved_format = "chainpmu-events";
constexpr std::uint64_t saved_version = 1;

// Throws unless it is a file, or a folder with tables in it.
void check_tables(const std::filesystem::path& tables);

// Those that hold events or metrics, sorted.
std::vector<std::filesystem::path> json_files(const std::filesystem::path& folder);

std::string read_table_file(const std::filesystem::path& file);

} // namespace chainpmu::detail
