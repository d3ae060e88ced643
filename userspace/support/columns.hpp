// SPDX-License-Identifier: MIT
// Lines of text in aligned columns.
#pragma once

#include <string>
#include <vector>

namespace chainpmu::inline support {

enum class align { left, right };

struct sized_text {
    std::string text;
    // On the screen, where a colour code takes no column and some characters take two.
    std::size_t width;
};

// Each line has one text for each column. Two spaces part the columns, and no line ends in any.
std::string in_columns(const std::vector<std::vector<sized_text>>& lines,
                       const std::vector<align>& columns);

} // namespace chainpmu::inline support
