// SPDX-License-Identifier: MIT
#include "table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace chainpmu::cli {
namespace {

// fmt knows which characters are wide, and shows it by how much it pads.
std::size_t width_of(const std::string& text)
{
    const std::size_t field = text.size() + 1;
    return field - (fmt::formatted_size("{:{}}", text, field) - text.size());
}

} // namespace

void table::add(std::vector<cell> row)
{
    if (row.size() != columns_.size()) {
        throw std::logic_error("a table's row does not match its columns");
    }
    rows_.push_back(std::move(row));
}

std::string table::text(std::FILE* stream) const
{
    std::vector<std::vector<sized_text>> lines;
    const auto add_line = [&](const std::vector<cell>& cells) {
        lines.emplace_back();
        for (const auto& [raw, style] : cells) {
            const std::string text = printable(raw);
            lines.back().push_back(
                {text.empty() ? "" : paint(text, style, stream), width_of(text)});
        }
    };

    std::vector<cell> headings;
    std::vector<align> alignments;
    bool has_heading = false;
    for (const auto& [heading, alignment] : columns_) {
        headings.emplace_back(heading, style::bold);
        alignments.push_back(alignment);
        has_heading |= !heading.empty();
    }
    if (has_heading) {
        add_line(headings);
    }
    std::for_each(rows_.begin(), rows_.end(), add_line);
    return in_columns(lines, alignments);
}

std::string table::csv() const
{
    std::vector<std::string> fields;
    fields.reserve(columns_.size());
    for (const column& each : columns_) {
        fields.push_back(each.heading);
    }

    std::string result = csv_line(fields);
    for (const std::vector<cell>& row : rows_) {
        std::transform(row.begin(), row.end(), fields.begin(),
                       [](const cell& each) { return each.text; });
        result += csv_line(fields);
    }
    return result;
}

} // namespace chainpmu::cli
