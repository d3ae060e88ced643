// SPDX-License-Identifier: MIT
#include "device_tree.hpp"

#include "support/text.hpp"
#include "tree_nodes.hpp"

#include <algorithm>

namespace chainpmu::cli::doctor {
namespace fs = std::filesystem;
namespace {

std::vector<std::string> find_clashes(const node_list& nodes, const std::set<fs::path>& pmus)
{
    const auto name_line = [](const interrupt& line) {
        return (line.specifier[0] == ppi ? "PPI " : "SPI ") + std::to_string(line.specifier[1]);
    };

    std::set<std::pair<std::uint32_t, std::string>> of_pmus;
    for (const fs::path& pmu : pmus) {
        for (const interrupt& line : nodes.interrupts_of(pmu)) {
            of_pmus.emplace(line.controller, name_line(line));
        }
    }

    std::vector<std::string> clashes;
    for (const fs::path& node : nodes.enabled) {
        for (const interrupt& line : nodes.interrupts_of(node)) {
            if (!pmus.contains(node) && of_pmus.contains({line.controller, name_line(line)})) {
                clashes.push_back(name_line(line) + " is also " + nodes.name_of(node) + "'s");
            }
        }
    }
    return clashes;
}

} // namespace

device_tree device_tree::read(const fs::path& base)
{
    // Booted by ACPI, the kernel may still show a stub of a tree.
    if (std::error_code missing; !fs::exists(base / "cpus", missing)) {
        return {};
    }

    const node_list nodes(base);
    device_tree tree{.model = join(strings_of(base / "model"), " "),
                     .is_virtual =
                         is_compatible(base, "linux,dummy-virt") || exists(base / "hypervisor"),
                     .pmu_node = tree_node::missing};
    std::set<fs::path> pmus;

    for (const fs::path& node : nodes.enabled) {
        if (is_core_pmu(node)) {
            const bool named = exists(node / "interrupts") || exists(node / "interrupts-extended");
            tree.pmu_node = std::max(tree.pmu_node, named ? tree_node::with_interrupt
                                                          : tree_node::without_interrupt);
            pmus.insert(node);
        }
    }
    tree.clashes = find_clashes(nodes, pmus);
    return tree;
}

} // namespace chainpmu::cli::doctor
