// SPDX-License-Identifier: MIT
#include "support/text.hpp"

#include <chainpmu/profile.hpp>

#include <algorithm>
#include <array>
#include <ostream>

namespace chainpmu {
namespace {

using row = std::array<std::string, 7>;
constexpr std::size_t text_columns = 2;

std::string cell(const std::optional<std::uint64_t>& value)
{
    return value ? std::to_string(*value) : "-";
}

row make_row(const region_report& region, const statistics& event)
{
    std::string passes = std::to_string(region.passes);
    if (event.passes != region.passes) {
        passes = std::to_string(event.passes) + " of " + passes;
    }
    return {printable(region.name),
            printable(event.event),
            std::to_string(region.thread),
            passes,
            cell(event.minimum),
            cell(event.median),
            cell(event.maximum)};
}

} // namespace

std::ostream& operator<<(std::ostream& out, const std::vector<region_report>& regions)
{
    std::vector<row> rows{{"region", "event", "thread", "passes", "minimum", "median", "maximum"}};
    for (const region_report& region : regions) {
        for (const statistics& event : region.events) {
            rows.push_back(make_row(region, event));
        }
    }

    std::array<std::size_t, std::tuple_size_v<row>> widths{};
    for (const row& cells : rows) {
        for (std::size_t column = 0; column < widths.size(); ++column) {
            widths[column] = std::max(widths[column], cells[column].size());
        }
    }

    for (const row& cells : rows) {
        for (std::size_t column = 0; column < widths.size(); ++column) {
            const std::string padding(widths[column] - cells[column].size(), ' ');
            out << (column < text_columns ? cells[column] + padding : padding + cells[column])
                << (column + 1 < widths.size() ? "  " : "\n");
        }
    }
    return out;
}

} // namespace chainpmu
