// SPDX-License-Identifier: MIT
// What the device tree says of the PMU.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace chainpmu::cli::doctor {

enum class tree_node { no_tree, missing, without_interrupt, with_interrupt };

struct device_tree {
    // From its folder in sysfs.
    static device_tree read(const std::filesystem::path& base);

    std::string model{};
    // A hypervisor made the tree up.
    bool is_virtual = false;
    tree_node pmu_node = tree_node::no_tree;
    // Such as "SPI 1 is also /pl011@9000000's".
    std::vector<std::string> clashes{};
};

} // namespace chainpmu::cli::doctor
