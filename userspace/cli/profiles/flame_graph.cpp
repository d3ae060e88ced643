// SPDX-License-Identifier: MIT
#include "flame_graph.hpp"

#include "flame_script.hpp"
#include "folded.hpp"
#include "frame/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace chainpmu::cli::profiles {
namespace {

// In pixels.
constexpr double picture_width = 1200;
constexpr double margin = 10;
constexpr double full_width = picture_width - 2 * margin;
constexpr double row_height = 18;
constexpr double heading_height = 76;
constexpr double letter_width = 7.3;
constexpr double narrowest_box = 0.1;

// More would make a browser slow.
constexpr std::size_t most_boxes = 20'000;

struct box {
    std::uint32_t node;
    std::size_t depth;
    // As fractions of the whole.
    double start;
    double share;
};

struct look {
    std::string figures;
    std::string colour;
};

struct drawing {
    std::string title;
    std::string_view legend;
    const std::vector<label>& labels;
    // Its weights give the widths.
    const call_tree& tree;
    std::function<look(std::uint32_t node)> look_of;
};

// Each comes before those that it calls, and after those on its left.
std::vector<box> boxes_of(const drawing& drawn)
{
    const std::vector<std::uint64_t> totals = drawn.tree.totals();
    const auto whole = static_cast<double>(totals.front());
    double too_thin = whole * narrowest_box / full_width;
    if (totals.size() > most_boxes) {
        std::vector<std::uint64_t> ranked = totals;
        std::nth_element(ranked.begin(), ranked.end() - most_boxes, ranked.end());
        too_thin = std::max(too_thin, static_cast<double>(*(ranked.end() - most_boxes)));
    }

    const std::vector<std::vector<std::uint32_t>> children =
        sorted_children(drawn.tree, drawn.labels);
    std::vector<box> boxes;
    for (std::vector<box> waiting{{0, 0, 0, 1}}; !waiting.empty();) {
        const box next = waiting.back();
        waiting.pop_back();
        if (next.node != 0) {
            boxes.push_back(next);
        }
        const auto siblings = std::ssize(waiting);
        double start = next.start;
        for (const std::uint32_t child : children[next.node]) {
            const auto weight = static_cast<double>(totals[child]);
            if (weight > too_thin) {
                waiting.push_back({child, next.depth + 1, start, weight / whole});
            }
            start += weight / whole;
        }
        std::reverse(waiting.begin() + siblings, waiting.end());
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

// Of printable() text. It is all of the text if that has no more letters.
std::string_view first_letters(std::string_view text, std::size_t letters)
{
    for (std::size_t size = 0; size < text.size(); ++size) {
        const bool starts_letter = (static_cast<unsigned char>(text[size]) & 0xc0U) != 0x80;
        if (starts_letter && letters-- == 0) {
            return text.substr(0, size);
        }
    }
    return text;
}

// As much of a printable() name as fits. Its namespaces go first.
std::string fitted(std::string_view name, double width)
{
    const auto room = static_cast<std::size_t>(std::max(width - 6, 0.0) / letter_width);
    while (first_letters(name, room) != name && name.find("::") != std::string_view::npos) {
        name.remove_prefix(name.find("::") + 2);
    }
    if (first_letters(name, room) == name) {
        return std::string(name);
    }
    return room < 4 ? "" : std::string(first_letters(name, room - 1)) + "…";
}

// A function keeps its shade from one picture to the next.
std::string colour_of(const label& where)
{
    const std::size_t hash = std::hash<std::string>{}(where.name);
    if (where.file.empty()) {
        return "rgb(205,205,205)";
    }
    if (where.file == kernel_file) {
        return fmt::format("rgb({},{},240)", 130 + hash % 40, 180 + hash / 40 % 35);
    }
    if (where.is_inlined) {
        return fmt::format("rgb({},{},{})", 240 + hash % 16, 215 + hash / 16 % 20,
                           120 + hash / 320 % 30);
    }
    return fmt::format("rgb({},{},{})", 240 + hash % 16, 140 + hash / 16 % 55,
                       70 + hash / 1280 % 30);
}

// By the change for each pixel, so that a box's width and shade together give its change.
std::string colour_of_change(double change, double width)
{
    const long fade = std::lround(150 * std::abs(change) / width);
    return change > 0 ? fmt::format("rgb({},{},{})", 235 + fade / 8, 235 - fade, 235 - fade)
                      : fmt::format("rgb({},{},{})", 235 - fade, 235 - fade / 2, 235 + fade / 8);
}

std::string box_element(const drawing& drawn, const box& each, double floor)
{
    const label& where = drawn.labels[drawn.tree.nodes()[each.node].label];
    const auto [figures, colour] = drawn.look_of(each.node);
    const std::string name = printable(where.name);
    const std::string full_name =
        where.full_name == where.name ? "" : xml_text(printable(where.full_name));
    const std::string tip = printable(trim(fmt::format(
        "{} ({}) {}{}", where.name, figures, where.is_inlined ? "inlined in " : "", where.file)));

    const double left = margin + each.start * full_width;
    const double top = floor - static_cast<double>(each.depth) * row_height;
    const double width = each.share * full_width;
    return fmt::format(
        R"(<g class="box" data-start="{:.9f}" data-share="{:.9f}" data-name="{}"><title>{}{}{}</title>)"
        R"(<rect x="{:.2f}" y="{}" width="{:.2f}" height="{}" fill="{}"/><text x="{:.2f}" y="{}">{}</text></g>)"
        "\n",
        each.start, each.share, xml_text(name), xml_text(tip), full_name.empty() ? "" : "\n",
        full_name, left, top, width - std::min(width / 4, 1.0), row_height - 1, colour, left + 3,
        top + 13, xml_text(fitted(name, width)));
}

std::string svg_of(const drawing& drawn)
{
    const std::vector<box> boxes = boxes_of(drawn);
    std::size_t rows = 0;
    for (const box& each : boxes) {
        rows = std::max(rows, each.depth);
    }
    const double floor = heading_height + static_cast<double>(rows) * row_height;
    const double foot = floor + row_height;
    const std::string title = xml_text(first_letters(printable(drawn.title), 160));

    std::string svg = fmt::format(
        R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="monospace" font-size="12">
<style>
.box:hover rect {{ stroke: black }}
.hidden {{ display: none }}
.caller {{ opacity: 0.5 }}
.match rect {{ fill: rgb(225,110,235) }}
.zooms, #reset {{ cursor: pointer }}
</style>
<rect width="100%" height="100%" fill="white"/>
<g id="heading">
<rect width="100%" height="72" fill="white"/>
<text x="{2}" y="22" font-weight="bold">{3}</text>
<text x="{2}" y="40" fill="#555">{4} Point at a box for its figures.</text>
<g id="controls" class="hidden">
<text x="{2}" y="61" fill="#555">Click a box to zoom.</text>
<text id="reset" class="hidden" x="170" y="61" fill="blue">Show all (Esc)</text>
<text id="found" x="930" y="61" text-anchor="end"/>
<foreignObject x="940" y="46" width="250" height="24"><input xmlns="http://www.w3.org/1999/xhtml" id="search" placeholder="Search, or press /" style="width: 240px"/></foreignObject>
</g>
</g>
<text id="details" x="{2}" y="{5}"/>
<g id="boxes">
)",
        picture_width, foot + margin, margin, title, drawn.legend, foot);
    for (const box& each : boxes) {
        svg += box_element(drawn, each, floor);
    }
    return svg.append("</g>\n<script><![CDATA[")
        .append(flame_script)
        .append("]]></script>\n</svg>\n");
}

} // namespace

std::string flame_graph(const profile& shown, const std::string& title)
{
    const std::vector<std::uint64_t> totals = shown.tree.totals();
    const auto look_of = [&](std::uint32_t node) {
        return look{share_text(totals[node], shown.weight, shown.samples) + ", " +
                        with_commas(totals[node]) + ' ' + shown.event,
                    colour_of(shown.labels[shown.tree.nodes()[node].label])};
    };
    return svg_of({title,
                   "Width is the share of the events, and callers are below. The kernel is blue, "
                   "and inlined code yellow.",
                   shown.labels, shown.tree, look_of});
}

std::string flame_graph(const difference& shown, const std::string& title)
{
    // With only the new weights, what has gone could not be seen.
    call_tree wider = shown.tree;
    call_tree old_tree;
    for (std::uint32_t node = 1; node < shown.old_weights.size(); ++node) {
        const auto [parent, label, weight] = shown.tree.nodes()[node];
        wider.add_weight(node, std::max(weight, shown.old_weights[node]) - weight);
        old_tree.add_weight(old_tree.child_of(parent, label), shown.old_weights[node]);
    }
    const std::vector<std::uint64_t> widths = wider.totals();
    const std::vector<std::uint64_t> before = old_tree.totals();
    const std::vector<std::uint64_t> after = shown.tree.totals();

    const auto look_of = [&](std::uint32_t node) {
        return look{
            with_commas(before[node]) + " to " + with_commas(after[node]) + ' ' +
                shown.after.event + ", " + change_text(before[node], after[node]),
            colour_of_change(static_cast<double>(after[node]) - static_cast<double>(before[node]),
                             static_cast<double>(widths[node]))};
    };
    return svg_of({title,
                   "Red has more events than before, and blue fewer. Width is the larger of the "
                   "two, and callers are below.",
                   shown.new_labels, wider, look_of});
}

} // namespace chainpmu::cli::profiles
