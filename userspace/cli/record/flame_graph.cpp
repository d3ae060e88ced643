// SPDX-License-Identifier: MIT
#include "flame_graph.hpp"

#include "frame/output.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace chainpmu::cli::record {
namespace {

// In pixels.
constexpr double picture_width = 1200;
constexpr double margin = 10;
constexpr double row_height = 18;
constexpr double heading_height = 56;
constexpr double letter_width = 7.3;
constexpr double narrowest_box = 0.1;

struct box {
    const frame* where;
    std::size_t depth;
    std::uint64_t start;
    std::uint64_t weight;
};

// Stacks are sorted, so those that share their outer frames are neighbours.
std::vector<box> boxes_of(const named_stacks& stacks)
{
    std::vector<box> boxes;
    // The indexes of the previous stack's boxes.
    std::vector<std::size_t> open;
    std::uint64_t start = 0;
    for (const auto& [frames, weight] : stacks) {
        std::size_t shared = 0;
        while (shared < std::min(open.size(), frames.size()) &&
               *boxes[open[shared]].where == frames[shared]) {
            boxes[open[shared++]].weight += weight;
        }
        for (open.resize(shared); shared < frames.size(); ++shared) {
            open.push_back(boxes.size());
            boxes.push_back({&frames[shared], shared, start, weight});
        }
        start += weight;
    }
    return boxes;
}

// Takes printable() text, which leaves only two characters that XML forbids.
std::string xml_text(std::string_view text)
{
    std::string escaped;
    for (; !text.empty(); text.remove_prefix(1)) {
        if (text.starts_with("\xef\xbf\xbe") || text.starts_with("\xef\xbf\xbf")) {
            escaped += "&#xfffd;";
            text.remove_prefix(2);
        } else if (std::string_view("<>&\"'").find(text.front()) != std::string_view::npos) {
            escaped += fmt::format("&#{};", static_cast<int>(text.front()));
        } else {
            escaped += text.front();
        }
    }
    return escaped;
}

// As much of the text as fits, cut between characters.
std::string label_within(const std::string& text, double width)
{
    const auto room = static_cast<std::size_t>(std::max(width - 6, 0.0) / letter_width);
    const std::string shown = printable(text);
    if (shown.size() <= room) {
        return xml_text(shown);
    }
    if (room < 4) {
        return "";
    }
    std::size_t end = room - 2;
    while (end > 0 && (static_cast<unsigned char>(shown[end]) & 0xc0U) == 0x80) {
        --end;
    }
    return xml_text(shown.substr(0, end)) + "..";
}

// A function keeps its shade from one picture to the next.
std::string colour_of(const frame& where)
{
    const std::size_t hash = std::hash<std::string>{}(where.name);
    if (where.file.empty()) {
        return "rgb(205,205,205)";
    }
    if (where.file == kernel_file) {
        return fmt::format("rgb({},{},240)", 130 + hash % 40, 180 + hash / 40 % 35);
    }
    return fmt::format("rgb({},{},{})", 240 + hash % 16, 140 + hash / 16 % 80,
                       70 + hash / 1280 % 30);
}

} // namespace

std::string flame_graph(const named_stacks& stacks, const std::string& title,
                        const std::string& unit)
{
    const auto total = static_cast<double>(total_of(stacks));
    const double scale = (picture_width - 2 * margin) / total;
    std::vector<box> boxes = boxes_of(stacks);
    std::erase_if(boxes, [&](const box& each) {
        return static_cast<double>(each.weight) * scale < narrowest_box;
    });

    std::size_t rows = 0;
    for (const box& each : boxes) {
        rows = std::max(rows, each.depth + 1);
    }
    const double floor = heading_height + static_cast<double>(rows) * row_height;

    std::string svg = fmt::format(
        R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="monospace" font-size="12">
<style>g:hover rect {{ stroke: black }}</style>
<rect width="100%" height="100%" fill="white"/>
<text x="{2}" y="22" font-weight="bold">{3}</text>
<text x="{2}" y="40" fill="#555">Width is the share of the events, callers are below, and the kernel is blue. Point at a box for its figures.</text>
)",
        picture_width, floor + margin, margin, label_within(title, picture_width - 2 * margin));

    for (const auto& [where, depth, start, weight] : boxes) {
        const double left = margin + static_cast<double>(start) * scale;
        const double top = floor - static_cast<double>(depth + 1) * row_height;
        const double width = static_cast<double>(weight) * scale;
        const std::string tip = fmt::format("{} ({:.2f}%, {} {}) {}", where->name,
                                            100 * static_cast<double>(weight) / total,
                                            with_commas(weight), unit, where->file);
        svg += fmt::format(
            R"(<g><title>{}</title><rect x="{:.2f}" y="{}" width="{:.2f}" height="{}" fill="{}"/>)",
            xml_text(printable(trim(tip))), left, top, width - std::min(width / 4, 1.0),
            row_height - 1, colour_of(*where));
        if (const std::string label = label_within(where->name, width); !label.empty()) {
            svg += fmt::format(R"(<text x="{:.2f}" y="{}">{}</text>)", left + 3, top + 13, label);
        }
        svg += "</g>\n";
    }
    return svg + "</svg>\n";
}

} // namespace chainpmu::cli::record
