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
};

class scope {
public:
    // Throws usage_error.
    explicit scope(const arguments& given);

    [[nodiscard]] bool is_program() const { return cpus_.empty() && processes_.empty(); }
    [[nodiscard]] const std::vector<pid_t>& processes() const { return processes_; }
    // "'ls -l'", "CPUs 0-3" or "process 1".
    [[nodiscard]] std::string subject() const;

    // `program` is the process of the command, if is_program().
    [[nodiscard]] std::vector<part> parts(pid_t program) const;

    // Whether it matters that CPUs come and go.
    [[nodiscard]] bool follows_cpus() const { return !cpus_.empty() || by_core_type_; }
    // Those that are online now, of the CPUs that were asked for.
    [[nodiscard]] std::set<int> online_cpus() const;

private:
    std::vector<std::string> program_;
    std::set<int> cpus_;
    bool all_cpus_;
    std::vector<pid_t> processes_;
    bool by_core_type_;
};

} // namespace chainpmu::cli::stat
