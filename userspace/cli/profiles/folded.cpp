// SPDX-License-Identifier: MIT
#include "folded.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <ranges>

namespace chainpmu::cli::profiles {

std::vector<std::vector<std::uint32_t>> sorted_children(const call_tree& tree,
                                                        const std::vector<label>& labels)
{
    const std::vector<call_tree::node>& nodes = tree.nodes();
    std::vector<std::vector<std::uint32_t>> children(nodes.size());
    for (std::uint32_t index = 1; index < nodes.size(); ++index) {
        children[nodes[index].parent].push_back(index);
    }
    for (std::vector<std::uint32_t>& each : children) {
        std::sort(each.begin(), each.end(), [&](std::uint32_t one, std::uint32_t other) {
            return std::tie(labels[nodes[one].label].full_name, one) <
                   std::tie(labels[nodes[other].label].full_name, other);
        });
    }
    return children;
}

void write_folded(const call_tree& tree, const std::vector<label>& labels, const text_sink& sink)
{
    std::vector<std::string> names;
    names.reserve(labels.size());
    for (const label& each : labels) {
        names.push_back(join(split(printable(each.full_name), ';'), "\\x3b") +
                        (each.file == kernel_file ? "_[k]" : ""));
    }

    const std::vector<std::vector<std::uint32_t>> children = sorted_children(tree, labels);
    std::string text;
    std::string path;
    // Each node that is still to come, with the size of its parent's path.
    std::vector<std::pair<std::uint32_t, std::size_t>> waiting{{0, 0}};
    while (!waiting.empty()) {
        const auto [index, size] = waiting.back();
        waiting.pop_back();
        const call_tree::node& next = tree.nodes()[index];
        path.resize(size);
        if (index != 0) {
            path.append(next.parent != 0 ? ";" : "").append(names[next.label]);
        }
        if (next.weight > 0) {
            text.append(path).append(" ").append(std::to_string(next.weight)).append("\n");
        }
        for (const std::uint32_t child : std::views::reverse(children[index])) {
            waiting.emplace_back(child, path.size());
        }
        if (!text.empty() && (waiting.empty() || text.size() > std::size_t{1} << 20)) {
            sink(text);
            text.clear();
        }
    }
}

} // namespace chainpmu::cli::profiles
