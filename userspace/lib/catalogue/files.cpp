// SPDX-License-Identifier: MIT
#include "files.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <chainpmu/catalogue.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <mutex>

namespace chainpmu {
namespace fs = std::filesystem;
namespace {

std::mutex choice_lock;

fs::path& chosen_tables()
{
    static fs::path tables;
    return tables;
}

void check_size(const fs::path& table, std::uintmax_t size)
{
    if (size > detail::largest_table) {
        fail_in_file(EFBIG, table,
                     "a table may have at most " + std::to_string(detail::largest_table >> 20) +
                         " MiB; remove what is no event");
    }
}

// A pipe could not be read again for the next core or the next lookup.
std::uintmax_t size_of(const fs::path& file)
{
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error == std::errc::not_supported) {
        fail_in_file(ENOTSUP, file, "cannot read it as a regular file; copy it to one");
    }
    if (error) {
        fail_in_call(error.value(),
                     printable(file.string()) + ": cannot read it as a regular file");
    }
    return size;
}

} // namespace

fs::path event_tables()
{
    if (const std::lock_guard guard(choice_lock); !chosen_tables().empty()) {
        return chosen_tables();
    }
    if (const char* named = secure_getenv("CHAINPMU_TABLES"); named != nullptr && *named != '\0') {
        return named;
    }

    // The first is for an installation that was moved, or given another prefix after the build.
    std::error_code missing;
    const fs::path programs = fs::read_symlink("/proc/self/exe", missing).parent_path();
    for (const fs::path& folder :
         {programs / CHAINPMU_TABLES_FROM_PROGRAM, fs::path(CHAINPMU_INSTALLED_TABLES)}) {
        if (folder.is_absolute() && fs::exists(folder / "arm64/mapfile.csv", missing)) {
            return folder.lexically_normal();
        }
    }
    return {};
}

void use_event_tables(const fs::path& tables)
{
    if (!tables.empty()) {
        detail::check_tables(tables);
    }
    const std::lock_guard guard(choice_lock);
    chosen_tables() = tables.empty() ? tables : fs::absolute(tables);
}

namespace detail {

void check_tables(const fs::path& tables)
{
    std::error_code error;
    const fs::file_status status = fs::status(tables, error);
    if (error) {
        fail_in_call(error.value(),
                     printable(tables.string()) + ": cannot read event tables from it");
    }
    if (fs::is_directory(status) && !fs::exists(tables / "arm64/mapfile.csv", error) &&
        !fs::exists(tables / "x86/mapfile.csv", error) &&
        !fs::exists(tables / probed_file, error)) {
        fail_in_file(ENOENT, tables,
                     "it has no arm64/mapfile.csv, x86/mapfile.csv or " + std::string(probed_file) +
                         "; name a folder like the kernel's tools/perf/pmu-events/arch, or one "
                         "JSON file");
    }
}

std::vector<fs::path> json_files(const fs::path& folder)
{
    std::error_code error;
    std::vector<fs::path> files;
    std::uintmax_t size = 0;

    for (const fs::path& file : fs::directory_iterator(folder, error)) {
        // Editors and archivers leave hidden files with the same ending, and a build of perf leaves
        // descriptions of its groups of metrics.
        const std::string name = lower(file.filename().string());
        if (name.ends_with(".json") && !name.starts_with('.') &&
            !name.ends_with("metricgroups.json")) {
            files.push_back(file);
            // Each counts for something, which bounds their number.
            check_size(folder, size += std::max<std::uintmax_t>(size_of(file), 1024));
        }
    }
    if (error) {
        fail_in_call(error.value(),
                     printable(folder.string()) + ": cannot read this folder of tables");
    }
    std::sort(files.begin(), files.end());
    return files;
}

std::string read_table_file(const fs::path& file)
{
    const std::uintmax_t size = size_of(file);
    check_size(file, size);

    std::string content(size, '\0');
    errno = EIO;
    if (!std::ifstream(file).read(content.data(), static_cast<std::streamsize>(size))) {
        fail_in_call(errno, printable(file.string()) + ": cannot read it");
    }
    return content;
}

} // namespace detail
} // namespace chainpmu
