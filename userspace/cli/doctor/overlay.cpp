// SPDX-License-Identifier: MIT
#include "overlay.hpp"

#include "support/sysfs.hpp"
#include "support/text.hpp"
#include "tree_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace chainpmu::cli::doctor {
namespace {

using source_lines = std::vector<std::string>;
using cpu_list = std::vector<wired_cpu>;

void append_block(source_lines& to, const std::string& opening, const source_lines& body)
{
    to.push_back(opening + " {");
    for (const std::string& line : body) {
        to.push_back("    " + line);
    }
    to.emplace_back("};");
}

class overlay_writer {
public:
    // The timer's interrupt shows which controller is the GIC, and how it writes a PPI.
    overlay_writer(const node_list& nodes, const cpu_list& cpus, interrupt timer)
        : nodes_(nodes), cpus_(cpus), timer_(std::move(timer))
    {
        for (const auto* among : {&nodes.enabled, &nodes.disabled}) {
            if (pmus_.empty()) {
                std::copy_if(among->begin(), among->end(), std::back_inserter(pmus_), is_core_pmu);
            }
        }
    }

    // A node that is there keeps its name for the PMU, and with it the kernel's table of events.
    [[nodiscard]] std::optional<source_lines> mend_nodes() const
    {
        source_lines text;
        std::size_t covered = 0;
        for (const std::filesystem::path& pmu : pmus_) {
            const std::optional<cpu_list> own = cpus_of(pmu);
            // An overlay can take no property away.
            if (!own || exists(pmu / "interrupts-extended")) {
                return std::nullopt;
            }
            std::optional<source_lines> body = describe(pmu, *own);
            if (!body) {
                return std::nullopt;
            }
            if (nodes_.disabled.contains(pmu)) {
                body->emplace_back("status = \"okay\";");
            }
            append_block(text, target(pmu), *body);
            covered += own->size();
        }
        return covered == cpus_.size() ? std::optional(text) : std::nullopt;
    }

    [[nodiscard]] std::optional<source_lines> replace_nodes() const
    {
        std::optional<source_lines> body = describe(nodes_.base / "pmu-cores", cpus_);
        if (!body) {
            return std::nullopt;
        }
        body->insert(body->begin(), "compatible = " + compatible() + ';');

        source_lines text;
        for (const std::filesystem::path& pmu : pmus_) {
            append_block(text, target(pmu), {"status = \"disabled\";"});
        }
        source_lines node;
        append_block(node, "pmu-cores", *body);
        append_block(text, "&{/}", node);
        return text;
    }

private:
    [[nodiscard]] bool is_private() const { return cpus_.front().line.is_private; }

    [[nodiscard]] std::string target(const std::filesystem::path& node) const
    {
        return "&{" + nodes_.name_of(node) + '}';
    }

    // In the order in which the node must name their interrupts. Nodes can share no PPI.
    [[nodiscard]] std::optional<cpu_list> cpus_of(const std::filesystem::path& pmu) const
    {
        const cells affinity = cells_of(pmu / "interrupt-affinity");
        if (is_private() || affinity.empty()) {
            return pmus_.size() == 1 ? std::optional(cpus_) : std::nullopt;
        }

        cpu_list own;
        for (const std::uint32_t phandle : affinity) {
            const auto cpu = std::find_if(cpus_.begin(), cpus_.end(), [&](const wired_cpu& each) {
                return first_cell(each.node / "phandle") == phandle;
            });
            if (cpu == cpus_.end()) {
                return std::nullopt;
            }
            own.push_back(*cpu);
        }
        return own;
    }

    [[nodiscard]] std::string specifier(const gic_line& line) const
    {
        constexpr std::uint32_t gicv2_cpu_mask = 0xff00;
        constexpr std::uint32_t level_high = 4;
        const std::uint32_t mask = line.is_private ? timer_.specifier[2] & gicv2_cpu_mask : 0;
        return fmt::format("<{} {} {:#x}{}>", line.is_private ? ppi : spi, line.number,
                           mask | level_high, timer_.specifier.size() > gic_cells ? " 0" : "");
    }

    [[nodiscard]] std::optional<source_lines> describe(const std::filesystem::path& pmu,
                                                       const cpu_list& own) const
    {
        source_lines body;
        if (nodes_.controller_of(pmu) != timer_.controller) {
            const std::string gic = nodes_.label_of(nodes_.by_phandle.at(timer_.controller));
            if (gic.empty()) {
                return std::nullopt;
            }
            body.push_back("interrupt-parent = <&" + gic + ">;");
        }
        if (is_private()) {
            body.push_back("interrupts = " + specifier(own.front().line) + ';');
            return body;
        }

        source_lines specifiers;
        source_lines labels;
        for (const wired_cpu& cpu : own) {
            specifiers.push_back(specifier(cpu.line));
            labels.push_back("<&" + nodes_.label_of(cpu.node) + '>');
        }
        body.push_back("interrupts = " + join(specifiers, ", ") + ';');
        // Without this property the kernel takes the interrupts in the order of its CPUs.
        if (!exists(pmu / "interrupt-affinity") &&
            std::count(labels.begin(), labels.end(), "<&>") == 0) {
            body.push_back("interrupt-affinity = " + join(labels, ", ") + ';');
        }
        return body;
    }

    // Mixed cores can share the generic name. One node for each type would need PPI partitions.
    [[nodiscard]] std::string compatible() const
    {
        std::set<std::string> types;
        for (const wired_cpu& cpu : cpus_) {
            const std::vector<std::string> names = strings_of(cpu.node / "compatible");
            types.insert(names.empty() ? "" : names.front() + "-pmu");
        }
        const bool is_named = types.size() == 1 && names_core_pmu(*types.begin());
        return (is_named ? '"' + *types.begin() + "\", " : "") + "\"arm,armv8-pmuv3\"";
    }

    const node_list& nodes_;
    const cpu_list& cpus_;
    interrupt timer_;
    std::vector<std::filesystem::path> pmus_;
};

// The binding has one PPI for all CPUs, or an SPI for each.
bool fits_the_binding(const cpu_list& cpus)
{
    return !cpus.empty() && std::all_of(cpus.begin(), cpus.end(), [&](const wired_cpu& cpu) {
        return cpus.front().line.is_private ? cpu.line == cpus.front().line : !cpu.line.is_private;
    });
}

} // namespace

std::map<int, gic_line> parse_lines(const std::string& text)
{
    std::map<int, gic_line> lines;
    for (const std::string& word : split(text, ' ')) {
        const std::vector<std::string> parts = split(word, ':');
        if (parts.size() != 2) {
            continue;
        }
        const gic_line line{parts[1].starts_with("PPI"),
                            static_cast<unsigned>(std::stoul(parts[1].substr(3)))};
        for (const int cpu : parse_ranges(parts[0]).value_or(std::set<int>{})) {
            lines[cpu] = line;
        }
    }
    return lines;
}

std::vector<std::string> make_overlay(const std::filesystem::path& base, const cpu_list& cpus)
{
    const node_list nodes(base);
    const auto timer = std::find_if(nodes.enabled.begin(), nodes.enabled.end(), [](auto& node) {
        return is_compatible(node, "arm,armv8-timer") || is_compatible(node, "arm,armv7-timer");
    });
    if (!fits_the_binding(cpus) || timer == nodes.enabled.end() ||
        nodes.interrupts_of(*timer).empty()) {
        return {};
    }

    const overlay_writer writer(nodes, cpus, nodes.interrupts_of(*timer).front());
    std::optional<source_lines> text = writer.mend_nodes();
    text = text ? text : writer.replace_nodes();
    if (!text) {
        return {};
    }
    text->insert(text->begin(), {"/dts-v1/;", "/plugin/;"});
    return *text;
}

} // namespace chainpmu::cli::doctor
