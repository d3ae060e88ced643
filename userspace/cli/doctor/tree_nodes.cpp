// SPDX-License-Identifier: MIT
#include "tree_nodes.hpp"

#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <endian.h>

#include <algorithm>
#include <fstream>
#include <span>

namespace chainpmu::cli::doctor {
namespace fs = std::filesystem;

cells cells_of(const fs::path& property)
{
    std::ifstream file(property, std::ios::binary);
    cells all;
    for (std::uint32_t cell = 0; file.read(reinterpret_cast<char*>(&cell), sizeof(cell));) {
        all.push_back(be32toh(cell));
    }
    return all;
}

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

bool is_core_pmu(const fs::path& node)
{
    const std::vector<std::string> names = strings_of(node / "compatible");
    return std::any_of(names.begin(), names.end(), names_core_pmu);
}

node_list::node_list(const fs::path& folder) : base(folder)
{
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
        if (entry.is_directory()) {
            const std::string status = first_line(entry.path() / "status");
            (status.empty() || status.starts_with("ok") ? enabled : disabled).insert(entry.path());
            by_phandle[first_cell(entry.path() / "phandle")] = entry.path();
        }
    }
    by_phandle.erase(0);
}

std::string node_list::name_of(const fs::path& node) const
{
    return '/' + node.lexically_relative(base).string();
}

std::string node_list::label_of(const fs::path& node) const
{
    for (const std::string& label : list_folder(base / "__symbols__")) {
        if (strings_of(base / "__symbols__" / label) == std::vector{name_of(node)}) {
            return label;
        }
    }
    return "";
}

std::vector<interrupt> node_list::interrupts_of(const fs::path& node) const
{
    const bool is_extended = exists(node / "interrupts-extended");
    const cells all = cells_of(node / (is_extended ? "interrupts-extended" : "interrupts"));
    std::vector<interrupt> found;

    for (std::span rest = all; !rest.empty();) {
        const std::uint32_t controller = is_extended ? rest.front() : controller_of(node);
        rest = rest.subspan(is_extended ? 1 : 0);
        const std::size_t size = by_phandle.contains(controller)
                                     ? first_cell(by_phandle.at(controller) / "#interrupt-cells")
                                     : 0;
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

std::uint32_t node_list::controller_of(fs::path node) const
{
    while (node != base && !exists(node / "interrupt-parent")) {
        node = node.parent_path();
        if (exists(node / "#interrupt-cells")) {
            return first_cell(node / "phandle");
        }
    }
    return first_cell(node / "interrupt-parent");
}

} // namespace chainpmu::cli::doctor
