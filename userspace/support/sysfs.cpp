// SPDX-License-Identifier: MIT
#include "sysfs.hpp"

#include "text.hpp"

#include <algorithm>
#include <fstream>

namespace chainpmu::inline support {
namespace {

// The most that Linux can be configured for.
constexpr std::uint64_t max_cpus = 8192;

} // namespace

std::string first_line(const std::filesystem::path& file)
{
    std::string line;
    std::getline(std::ifstream(file), line);
    return line;
}

std::vector<std::string> list_folder(const std::filesystem::path& folder)
{
    std::error_code missing;
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        names.push_back(entry.path().filename());
    }
    std::sort(names.begin(), names.end());
    return names;
}

std::optional<std::set<int>> parse_ranges(std::string_view list)
{
    std::set<int> cpus;
    for (const std::string& range : split(list, ',')) {
        const std::size_t dash = range.find('-');
        const std::uint64_t first = parse_number(range.substr(0, dash)).value_or(max_cpus);
        const std::uint64_t last = parse_number(range.substr(dash + 1)).value_or(max_cpus);
        if (first > last || last >= max_cpus) {
            return std::nullopt;
        }
        for (std::uint64_t cpu = first; cpu <= last; ++cpu) {
            cpus.insert(static_cast<int>(cpu));
        }
    }
    return cpus.empty() ? std::nullopt : std::optional(cpus);
}

std::string name_cpus(const std::set<int>& cpus)
{
    std::vector<std::string> ranges;
    for (const int cpu : cpus) {
        if (!cpus.contains(cpu - 1)) {
            ranges.push_back(std::to_string(cpu));
        } else if (!cpus.contains(cpu + 1)) {
            ranges.back() += '-' + std::to_string(cpu);
        }
    }
    return (cpus.size() == 1 ? "CPU " : "CPUs ") + join(ranges, ",");
}

std::filesystem::path cpu_folder(int cpu, const std::filesystem::path& root)
{
    return root / "sys/devices/system/cpu" / ("cpu" + std::to_string(cpu));
}

std::set<int> cpus_that_are(const std::string& state, const std::filesystem::path& root)
{
    return parse_ranges(first_line(root / "sys/devices/system/cpu" / state))
        .value_or(std::set<int>{});
}

} // namespace chainpmu::inline support
