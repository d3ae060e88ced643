// SPDX-License-Identifier: MIT
// What can be learnt about a machine by reading.
#pragma once

#include "device_tree.hpp"
#include "overlay.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace chainpmu::cli::doctor {

struct survey {
    std::string kernel;
    std::string architecture;
    std::string board;
    unsigned user = 0;
    bool is_guest = false;
    // By MIDR, or elsewhere by the model's name.
    std::map<std::string, std::set<int>> cores;
    std::set<int> online;
    std::set<int> offline;

    // The kernel's own core PMUs, and the CPUs of each.
    std::map<std::string, std::set<int>> in_tree;
    device_tree tree;

    bool module_loaded = false;
    bool module_installed = false;
    std::string module_version;
    // The files in its caps/.
    std::map<std::string, std::string> capabilities;
    // Where the tree is wrong and the module has found every CPU's line: an overlay that mends it.
    std::vector<std::string> overlay;

    // Empty where the kernel has no such setting.
    std::optional<int> paranoid;
    std::optional<int> user_access;
    // A seccomp filter refuses perf_event_open().
    bool is_filtered = false;
    // The last lines on the PMU, if this user may read them.
    std::optional<std::vector<std::string>> log;

    [[nodiscard]] bool is_arm64() const { return architecture == "aarch64"; }
    // The PMUs of Apple's cores, for one, are not PMUv3.
    [[nodiscard]] bool has_arm_in_tree() const
    {
        return !in_tree.empty() && in_tree.begin()->first.starts_with("armv");
    }
    [[nodiscard]] std::string capability(const std::string& name) const;
    // The online CPUs that the kernel's own driver has, or lacks.
    [[nodiscard]] std::set<int> cpus_with_in_tree(bool has) const;
};

survey take_survey();

} // namespace chainpmu::cli::doctor
