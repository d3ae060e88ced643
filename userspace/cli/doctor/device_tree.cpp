// SPDX-License-Identifier: MIT
#include "device_tree.hpp"

#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <endian.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <span>

namespace chainpmu::cli::doctor {
namespace fs = std::filesystem;
namespace {

using cells = std::vector<std::uint32_t>;

// In a GIC's interrupt, the cells are its kind, its number and its flags.
constexpr std::size_t gic_cells = 3;
constexpr std::uint32_t ppi = 1;

cells cells_of(const fs::path& property)
{
    std::ifstream file(property, std::ios::binary);
    cells all;
    for (std::uint32_t cell = 0; file.read(reinterpret_cast<char*>(&cell), sizeof(cell));) {
        all.push_back(be32toh(cell));
    }
    return all;
}

// 0, which is no phandle and no size, if the property is missing.
std::uint32_t first_cell(const fs::path& property)
{
    const cells all = cells_of(property);
    return all.empty() ? 0 : all.front();
}

std::vector<std::string> strings_of(const fs::path& property)
{
    std::vector<std::string> strings = split(first_line(property), '\0');
    std::erase(strings, "");
    return strings;
}

bool is_compatible(const fs::path& node, const std::string& name)
{
    const std::vector<std::string> names = strings_of(node / "compatible");
    return std::count(names.begin(), names.end(), name) > 0;
}

// Interconnects, memory controllers and power managers have "pmu" nodes too.
bool names_core_pmu(const std::string& compatible)
{
    const auto prefixes = {"arm,cortex-", "arm,neoverse-",   "arm,c1-",        "apple,",
                           "brcm,vulcan", "cavium,",         "nvidia,carmel-", "nvidia,denver-",
                           "qcom,kryo",   "samsung,mongoose"};
    return compatible == "arm,armv8-pmuv3" ||
           (compatible.ends_with("-pmu") &&
            std::any_of(prefixes.begin(), prefixes.end(),
                        [&](const char* prefix) { return compatible.starts_with(prefix); }));
}

struct interrupt {
    std::uint32_t controller;
    cells specifier;
};

class node_list {
public:
    explicit node_list(const fs::path& base) : base_(base)
    {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
                 base, fs::directory_options::skip_permission_denied)) {
            const std::string status = first_line(entry.path() / "status");
            if (entry.is_directory() && (status.empty() || status.starts_with("ok"))) {
                enabled.insert(entry.path());
                sizes_[first_cell(entry.path() / "phandle")] =
                    first_cell(entry.path() / "#interrupt-cells");
            }
        }
        sizes_.erase(0);
    }

    [[nodiscard]] std::string name_of(const fs::path& node) const
    {
        return '/' + node.lexically_relative(base_).string();
    }

    // A node's interrupts that go to a GIC, or to a controller with as many cells.
    [[nodiscard]] std::vector<interrupt> interrupts_of(const fs::path& node) const
    {
        const bool is_extended = exists(node / "interrupts-extended");
        const cells all = cells_of(node / (is_extended ? "interrupts-extended" : "interrupts"));
        std::vector<interrupt> found;

        for (std::span rest = all; !rest.empty();) {
            const std::uint32_t controller = is_extended ? rest.front() : controller_of(node);
            rest = rest.subspan(is_extended ? 1 : 0);
            const std::size_t size = sizes_.contains(controller) ? sizes_.at(controller) : 0;
            if (size == 0 || size > rest.size()) {
                break;
            }
            if (size >= gic_cells) {
                found.push_back({controller, {rest.data(), rest.data() + size}});
            }
            rest = rest.subspan(size);
        }
        return found;
    }

    std::set<fs::path> enabled;

private:
    [[nodiscard]] std::uint32_t controller_of(fs::path node) const
    {
        while (node != base_ && !exists(node / "interrupt-parent")) {
            node = node.parent_path();
            if (exists(node / "#interrupt-cells")) {
                return first_cell(node / "phandle");
            }
        }
        return first_cell(node / "interrupt-parent");
    }

    fs::path base_;
    // The size of an interrupt, by the phandle of its controller.
    std::map<std::uint32_t, std::size_t> sizes_;
};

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

std::vector<std::string> make_overlay(const node_list& nodes)
{
    // Arm recommends PPI 7, level-triggered. The timer shows how this GIC writes a PPI.
    constexpr std::uint32_t cpu_mask = 0xff00;
    constexpr std::uint32_t level_high = 4;
    interrupt line{0, {ppi, 7, level_high}};
    std::set<std::string> core_types;

    for (const fs::path& node : nodes.enabled) {
        const std::vector<std::string> names = strings_of(node / "compatible");
        if (nodes.name_of(node.parent_path()) == "/cpus" && !names.empty() &&
            node.filename().string().starts_with("cpu@")) {
            core_types.insert(names.front() + "-pmu");
        }
        const std::vector<interrupt> timer = is_compatible(node, "arm,armv8-timer")
                                                 ? nodes.interrupts_of(node)
                                                 : std::vector<interrupt>{};
        if (!timer.empty()) {
            line.controller = timer.front().controller;
            line.specifier.resize(timer.front().specifier.size());
            line.specifier[2] |= timer.front().specifier[2] & cpu_mask;
        }
    }

    // Mixed cores can share the generic name. One node for each type would need PPI partitions.
    const bool is_named = core_types.size() == 1 && names_core_pmu(*core_types.begin());
    std::vector<std::string> numbers(line.specifier.size());
    std::transform(line.specifier.begin(), line.specifier.end(), numbers.begin(), hex);

    std::vector<std::string> lines{
        "/dts-v1/;", "/plugin/;", "&{/} {", "    pmu-cores {",
        "        compatible = " + (is_named ? '"' + *core_types.begin() + "\", " : "") +
            "\"arm,armv8-pmuv3\";"};
    if (line.controller != 0) {
        lines.push_back("        interrupt-parent = <" + hex(line.controller) + ">;");
    }
    lines.insert(lines.end(),
                 {"        /* CHECK in the SoC's manual: PPI 7 is only the usual choice. */",
                  "        interrupts = <" + join(numbers, " ") + ">;", "    };", "};"});
    return lines;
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
        const std::vector<std::string> names = strings_of(node / "compatible");
        if (std::any_of(names.begin(), names.end(), names_core_pmu)) {
            const bool named = exists(node / "interrupts") || exists(node / "interrupts-extended");
            tree.pmu_node = std::max(tree.pmu_node, named ? tree_node::with_interrupt
                                                          : tree_node::without_interrupt);
            pmus.insert(node);
        }
    }
    tree.clashes = find_clashes(nodes, pmus);
    if (pmus.empty()) {
        tree.overlay = make_overlay(nodes);
    }
    return tree;
}

} // namespace chainpmu::cli::doctor
