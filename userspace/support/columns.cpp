// SPDX-License-Identifier: MIT
#include "columns.hpp"

#include <algorithm>

namespace chainpmu::inline support {

std::string in_columns(const std::vector<std::vector<sized_text>>& lines,
                       const std::vector<align>& columns)
{
    std::vector<std::size_t> widths(columns.size());
    for (const std::vector<sized_text>& line : lines) {
        for (std::size_t index = 0; index < line.size(); ++index) {
            widths[index] = std::max(widths[index], line[index].width);
        }
    }

    std::string result;
    for (const std::vector<sized_text>& line : lines) {
        // Spaces are written only once some text follows them.
        std::size_t spaces = 0;
        for (std::size_t index = 0; index < line.size(); ++index) {
            const auto& [text, width] = line[index];
            const std::size_t padding = widths[index] - width;
            const std::size_t before = columns[index] == align::right ? padding : 0;
            spaces += before;
            if (!text.empty()) {
                result.append(spaces, ' ').append(text);
                spaces = 0;
            }
            spaces += padding - before + 2;
        }
        result += '\n';
    }
    return result;
}

} // namespace chainpmu::inline support
