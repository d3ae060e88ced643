// SPDX-License-Identifier: MIT
#include "machine.hpp"

#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <linux/chainpmu.h>

#include <algorithm>
#include <fstream>
#include <functional>

namespace chainpmu::detail {
namespace fs = std::filesystem;
namespace {

// Unlike the numbers in sysfs, it can be negative.
std::optional<int> read_sysctl(const fs::path& file)
{
    int value = 0;
    return std::ifstream(file) >> value ? std::optional(value) : std::nullopt;
}

} // namespace

machine machine::discover(const fs::path& root)
{
    const fs::path devices = root / fs::path(CHAINPMU_SYSFS_DIR).parent_path().relative_path();
    machine found{.root = root,
                  .paranoid = read_sysctl(root / "proc/sys/kernel/perf_event_paranoid"),
                  .user_access = read_sysctl(root / "proc/sys/kernel/perf_user_access")};

    for (const std::string& name : list_folder(devices)) {
        const fs::path directory = devices / name;
        const std::optional<std::uint64_t> type = parse_number(first_line(directory / "type"));
        if (!type) {
            continue;
        }
        pmu next{name, directory, static_cast<std::uint32_t>(*type),
                 parse_ranges(first_line(directory / "cpus")).value_or(std::set<int>{})};
        // A core PMU has the type of raw events, or says which CPUs are its own.
        const bool is_core =
            *type == PERF_TYPE_RAW || next.is_module() || exists(directory / "cpus");
        (is_core ? found.cores : found.others).push_back(std::move(next));
    }
    return found;
}

const pmu* machine::module() const
{
    const auto found = std::find_if(cores.begin(), cores.end(), std::mem_fn(&pmu::is_module));
    return found == cores.end() ? nullptr : &*found;
}

std::vector<pmu> machine::in_tree() const
{
    std::vector<pmu> own = cores;
    std::erase_if(own, std::mem_fn(&pmu::is_module));
    return own;
}

std::vector<pmu> machine::best_pmus() const
{
    return module() == nullptr ? cores : std::vector{*module()};
}

} // namespace chainpmu::detail
