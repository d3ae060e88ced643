// SPDX-License-Identifier: MIT
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace chainpmu::inline support {

// A line of CSV. An apostrophe goes before a field that a spreadsheet would take for a formula.
std::string csv_line(const std::vector<std::string>& fields, std::string_view separator = ",");

} // namespace chainpmu::inline support
