// SPDX-License-Identifier: MIT
// What is counted, and in which parts it is reported.
#pragma once

#include "measurement.hpp"

#include <chainpmu/options.hpp>

#include <set>

namespace chainpmu::cli::measure {

// Targets whose counts are added up.
struct part {
    part_name name{};
    std::vector<target> targets{};
    // If not empty, the part is what happens on these CPUs.
    std::set<int> only_cpus{};
    // If not empty, the part is what the tasks of the cgroup with this folder do.
    std::filesystem::path cgroup{};
};

// "NAME-ID", by the name that the thread has now.
std::string thread_label(pid_t thread);

enum class division { none, by_cpu, by_core, by_thread };

struct scope {
    [[nodiscard]] bool is_program() const
    {
        return cpus.empty() && processes.empty() && threads.empty();
    }
    // "'ls -l'", "CPUs 0-3" or "process 1".
    [[nodiscard]] std::string subject() const;
    // The same without arguments, which may be secrets, for a file or JSON that people pass on.
    [[nodiscard]] std::string shared_subject() const;

    // `child` is the process of the command, if is_program().
    [[nodiscard]] std::vector<part> parts(pid_t child) const;

    // Whether the parts depend on which CPUs are online.
    [[nodiscard]] bool follows_cpus() const { return !cpus.empty() || by_core_type; }
    // Whether each thread that the command starts becomes a part.
    [[nodiscard]] bool follows_threads() const
    {
        return is_program() && division == division::by_thread;
    }
    // The CPUs that were asked for and are online now.
    [[nodiscard]] std::set<int> online_cpus() const;

    std::vector<std::string> program{};
    std::set<int> cpus{};
    bool all_cpus = false;
    std::vector<pid_t> processes{};
    std::vector<pid_t> threads{};
    std::vector<std::string> cgroups{};
    measure::division division = division::none;
    bool by_core_type = false;
};

} // namespace chainpmu::cli::measure
