// SPDX-License-Identifier: MIT
#include "procfs.hpp"

#include "perf_data/description.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"
#include "symbols/kernel_symbols.hpp"

#include <sys/sysinfo.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

namespace chainpmu::cli::recorder {
namespace {

// A time in a file "stat", by its number in proc(5).
std::optional<double> seconds_in(const std::string& file, std::size_t field)
{
    std::string text;
    std::getline(std::ifstream(file), text, '\0');
    // The name, which is the second field, may hold anything.
    const std::vector<std::string> fields = split(text.substr(text.rfind(')') + 1), ' ');
    if (field - 2 >= fields.size()) {
        return std::nullopt;
    }
    return static_cast<double>(parse_number(fields[field - 2]).value_or(0)) /
           static_cast<double>(sysconf(_SC_CLK_TCK));
}

} // namespace

std::string proc_folder(pid_t task)
{
    return "/proc/" + std::to_string(task);
}

std::vector<pid_t> all_processes()
{
    std::vector<pid_t> processes;
    for (const std::string& name : list_folder("/proc")) {
        if (const std::optional<std::uint64_t> id = parse_digits(name, 10)) {
            processes.push_back(static_cast<pid_t>(*id));
        }
    }
    return processes;
}

std::optional<std::uint64_t> status_number(pid_t task, std::string_view key)
{
    std::ifstream status(proc_folder(task) + "/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(std::string(key) + ':')) {
            return parse_number(line.substr(line.rfind('\t') + 1));
        }
    }
    return std::nullopt;
}

processor_time time_used_by(pid_t task, bool is_thread)
{
    const std::string file =
        proc_folder(task) + (is_thread ? "/task/" + std::to_string(task) : "") + "/stat";
    const auto with_children = [&](std::size_t field) {
        return seconds_in(file, field).value_or(0) +
               (is_thread ? 0 : seconds_in(file, field + 2).value_or(0));
    };
    return {with_children(14), with_children(15)};
}

std::optional<std::time_t> start_of(pid_t process)
{
    const std::optional<double> after_boot = seconds_in(proc_folder(process) + "/stat", 22);
    struct sysinfo system{};
    if (!after_boot || sysinfo(&system) != 0) {
        return std::nullopt;
    }
    return std::time(nullptr) - system.uptime + static_cast<std::time_t>(*after_boot);
}

std::vector<perf_data::mapping_record> mappings_of(pid_t process)
{
    std::vector<perf_data::mapping_record> mappings;
    std::ifstream maps(proc_folder(process) + "/maps");
    // "aaaab000-aaaac000 r-xp 00001000 fe:01 1234    /bin/sh"
    for (std::string line; std::getline(maps, line);) {
        perf_data::mapping_record next{{process, process}};
        std::uint64_t end = 0;
        std::string rights;
        unsigned int major_number = 0;
        unsigned int minor_number = 0;
        char mark = 0;
        std::istringstream fields(line);
        fields >> std::hex >> next.start >> mark >> end >> rights >> next.offset >> major_number >>
            mark >> minor_number >> std::dec >> next.file.inode;
        std::getline(fields >> std::ws, next.file.path);
        if (rights.find('x') != std::string::npos) {
            next.length = end - next.start;
            next.file.device = makedev(major_number, minor_number);
            next.file.path = next.file.path.empty() ? "//anon" : next.file.path;
            mappings.push_back(std::move(next));
        }
    }
    return mappings;
}

std::vector<perf_data::mapping_record> kernel_mappings()
{
    constexpr perf_data::task_id no_task{-1, 0};
    const symbols::kernel_symbol start = symbols::kernel_start();
    std::vector<perf_data::mapping_record> mappings{
        {no_task,
         start.address,
         start.address != 0 ? UINT64_MAX - start.address : 0,
         start.address,
         {std::string(perf_data::kernel_path) + start.name,
          symbols::kernel_build_id().substr(0, perf_data::longest_build_id)},
         true}};

    std::ifstream modules("/proc/modules");
    // "name 16384 0 - Live 0xffff800001000000 (O)"
    for (std::string line; std::getline(modules, line);) {
        const std::vector<std::string> fields = split(line, ' ');
        const std::uint64_t address = fields.size() > 5 ? parse_number(fields[5]).value_or(0) : 0;
        if (address == 0) {
            continue;
        }
        mappings.push_back({no_task,
                            address,
                            parse_number(fields[1]).value_or(0),
                            0,
                            {'[' + fields[0] + ']'},
                            true});
        if (address > start.address) {
            mappings.front().length = std::min(mappings.front().length, address - start.address);
        }
    }
    return mappings;
}

} // namespace chainpmu::cli::recorder
