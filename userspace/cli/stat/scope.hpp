// SPDX-License-Identifier: MIT
// What is counted, and in which parts it is reported.
#pragma once

#include "frame/command.hpp"
#include "measurement.hpp"

#include <chainpmu/options.hpp>

#include <set>

namespace chainpmu::cli::stat {

// Targets whose counts are added up.
struct part {
    part_name name{};
    std::vector<target> targets{};
    // If not empty, the part is what happens on these CPUs.
    std::set<int> only_cpus{};
    // If not empty, it is what the tasks of the cgroup with this folder do.
    std::filesystem::path cgroup{};
};

enum class division { none, by_cpu, by_core, by_thread };

struct scope {
    // From the options of "chainpmu stat". Throws usage_error.
    static scope of(const arguments& given);

    [[nodiscard]] bool is_program() const
    {
        return cpus.empty() && processes.empty() && threads.empty();
    }
    // "'ls -l'", "CPUs 0-3" or "process 1".
    [[nodiscard]] std::string subject() const;

    // `child` is the process of the command, if is_program().
    [[nodiscard]] std::vector<part> parts(pid_t child) const;

    // Whether it matters that CPUs come and go.
    [[nodiscard]] bool follows_cpus() const { return !cpus.empty() || by_core_type; }
    // Those that are online now, of the CPUs that were asked for.
    [[nodiscard]] std::set<int> online_cpus() const;

    std::vector<std::string> program{};
    std::set<int> cpus{};
    bool all_cpus = false;
    std::vector<pid_t> processes{};
    std::vector<pid_t> threads{};
    std::vector<std::string> cgroups{};
    stat::division division = division::none;
    bool by_core_type = false;
};

// The values of such options as --cpu and --pid. Both throw usage_error.
std::set<int> listed_cpus(const arguments& given);
std::vector<pid_t> listed_tasks(const arguments& given, const std::string& key);

} // namespace chainpmu::cli::stat
