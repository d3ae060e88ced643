// SPDX-License-Identifier: MIT
#include "sysfs.hpp"

#include "command.hpp"
#include "output.hpp"

#include <fstream>

namespace chainpmu::cli {
namespace {

// The most that Linux can be configured for.
constexpr std::uint64_t max_cpus = 8192;

} // namespace

std::string first_line(const std::string& path)
{
    std::string line;
    std::getline(std::ifstream(path), line);
    return line;
}

std::optional<std::set<int>> parse_cpus(const std::string& list)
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

std::set<int> cpus_that_are(const std::string& state)
{
    return parse_cpus(first_line("/sys/devices/system/cpu/" + state)).value_or(std::set<int>{});
}

} // namespace chainpmu::cli
