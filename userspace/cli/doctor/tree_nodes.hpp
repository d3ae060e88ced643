// SPDX-License-Identifier: MIT
// The nodes of a device tree, as its folder in sysfs has them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace chainpmu::cli::doctor {

using cells = std::vector<std::uint32_t>;

// In a GIC's interrupt, the cells are its kind, its number and its flags.
inline constexpr std::size_t gic_cells = 3;
inline constexpr std::uint32_t spi = 0;
inline constexpr std::uint32_t ppi = 1;

cells cells_of(const std::filesystem::path& property);
// 0, which is no phandle and no size, if the property is missing.
std::uint32_t first_cell(const std::filesystem::path& property);
std::vector<std::string> strings_of(const std::filesystem::path& property);

bool is_compatible(const std::filesystem::path& node, const std::string& name);
bool names_core_pmu(const std::string& compatible);
bool is_core_pmu(const std::filesystem::path& node);

struct interrupt {
    std::uint32_t controller;
    cells specifier;
};

class node_list {
public:
    explicit node_list(const std::filesystem::path& folder);

    [[nodiscard]] std::string name_of(const std::filesystem::path& node) const;
    // Empty unless the tree was compiled for overlays, and has one.
    [[nodiscard]] std::string label_of(const std::filesystem::path& node) const;
    // A node's interrupts that go to a GIC, or to a controller with as many cells.
    [[nodiscard]] std::vector<interrupt> interrupts_of(const std::filesystem::path& node) const;
    // The phandle of the controller that a node's "interrupts" go to.
    [[nodiscard]] std::uint32_t controller_of(std::filesystem::path node) const;

    std::filesystem::path base;
    std::set<std::filesystem::path> enabled;
    std::set<std::filesystem::path> disabled;
    std::map<std::uint32_t, std::filesystem::path> by_phandle;
};

} // namespace chainpmu::cli::doctor
