// SPDX-License-Identifier: MIT
#include "table.hpp"

#include <fmt/core.h>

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
    std::vector<std::vector<cell>> lines = rows_;
    if (std::any_of(columns_.begin(), columns_.end(),
                    [](const column& each) { return !each.heading.empty(); })) {
        std::vector<cell>& headings = *lines.emplace(lines.begin());
        for (const column& each : columns_) {
            headings.emplace_back(each.heading, style::bold);
        }
    }

    std::vector<std::size_t> widths(columns_.size());
    for (std::vector<cell>& line : lines) {
        for (std::size_t index = 0; index < line.size(); ++index) {
            line[index].text = printable(line[index].text);
            widths[index] = std::max(widths[index], width_of(line[index].text));
        }
    }

    std::string result;
    for (const std::vector<cell>& line : lines) {
        // Spaces are owed until something follows them, so that no line ends in any.
        std::size_t owed = 0;
        for (std::size_t index = 0; index < line.size(); ++index) {
            const auto& [text, style] = line[index];
            const std::size_t padding = widths[index] - width_of(text);
            const std::size_t before = columns_[index].alignment == align::right ? padding : 0;
            owed += before;
            if (!text.empty()) {
                result.append(owed, ' ').append(paint(text, style, stream));
                owed = 0;
            }
            owed += padding - before + 2;
        }
        result += '\n';
    }
    return result;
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
