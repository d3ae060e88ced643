// SPDX-License-Identifier: MIT
#include "machine.hpp"

#include "errors.hpp"
#include "text.hpp"

#include <linux/chainpmu.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <map>

namespace chainpmu::detail {
namespace fs = std::filesystem;
namespace {

std::string first_line(const fs::path& path)
{
    std::string line;
    std::getline(std::ifstream(path), line);
    return line;
}

std::optional<int> read_number(const fs::path& path)
{
    int number = 0;
    return std::ifstream(path) >> number ? std::optional(number) : std::nullopt;
}

// Sorted, and empty if there is no such directory.
std::vector<std::string> list_directory(const fs::path& path)
{
    std::error_code missing;
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, missing)) {
        names.push_back(entry.path().filename());
    }
    std::sort(names.begin(), names.end());
    return names;
}

// "0-3,8" is how sysfs writes both CPUs and the bits of a field.
std::vector<int> expand_ranges(const std::string& ranges)
{
    std::vector<int> numbers;
    for (const std::string& range : split(ranges, ',')) {
        const std::vector<std::string> ends = split(range, '-');
        for (int number = std::stoi(ends.at(0)); number <= std::stoi(ends.back()); ++number) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

} // namespace

bool pmu::is_module() const
{
    return name == CHAINPMU_NAME;
}

std::optional<int> pmu::capability(const std::string& file) const
{
    return read_number(directory / "caps" / file);
}

std::vector<std::string> pmu::event_files() const
{
    std::vector<std::string> files = list_directory(directory / "events");
    // "NAME.unit" and the like describe an event, and are none.
    std::erase_if(files,
                  [](const std::string& file) { return file.find('.') != std::string::npos; });
    return files;
}

void pmu::encode(const std::string& event_file, perf_event_attr& attr) const
{
    const std::map<std::string, __u64*> words{
        {"config", &attr.config}, {"config1", &attr.config1}, {"config2", &attr.config2}};

    attr.type = type;
    for (const std::string& term : split(first_line(directory / "events" / event_file), ',')) {
        const std::vector<std::string> sides = split(term, '=');
        const std::vector<std::string> format =
            split(first_line(directory / "format" / sides.at(0)), ':');
        if (format.size() != 2 || !words.contains(format[0]) || term.ends_with('?')) {
            fail(ENOTSUP, "event " + in_quotes(event_file) + " of " + name + " needs the term " +
                              in_quotes(term) + ": give the event's number instead");
        }

        std::uint64_t value = sides.size() > 1 ? std::stoull(sides[1], nullptr, 0) : 1;
        for (const int bit : expand_ranges(format[1])) {
            *words.at(format[0]) |= (value & 1) << bit;
            value >>= 1;
        }
    }
}

machine machine::discover(const fs::path& root)
{
    const fs::path devices = root / fs::path(CHAINPMU_SYSFS_DIR).parent_path().relative_path();
    machine found{.pmus = {},
                  .paranoid = read_number(root / "proc/sys/kernel/perf_event_paranoid"),
                  .user_access = read_number(root / "proc/sys/kernel/perf_user_access") == 1};

    for (const std::string& name : list_directory(devices)) {
        const fs::path directory = devices / name;
        const std::optional<int> type = read_number(directory / "type");
        // A core PMU has the type of raw events, or says which CPUs are its own.
        if (type &&
            (*type == PERF_TYPE_RAW || name == CHAINPMU_NAME || exists(directory / "cpus"))) {
            found.pmus.push_back({name, directory, static_cast<std::uint32_t>(*type),
                                  expand_ranges(first_line(directory / "cpus"))});
        }
    }
    return found;
}

std::vector<pmu> machine::best_pmus() const
{
    const auto module = std::find_if(pmus.begin(), pmus.end(), std::mem_fn(&pmu::is_module));
    return module == pmus.end() ? pmus : std::vector{*module};
}

std::vector<pid_t> threads_of(pid_t process)
{
    std::vector<pid_t> threads;
    for (const std::string& name : list_directory("/proc/" + std::to_string(process) + "/task")) {
        threads.push_back(std::stoi(name));
    }
    std::sort(threads.begin(), threads.end());
    return threads;
}

} // namespace chainpmu::detail
