// SPDX-License-Identifier: MIT
#include "csv.hpp"

#include "text.hpp"

#include <algorithm>

namespace chainpmu::inline support {
namespace {

bool looks_like_formula(const std::string& text)
{
    const std::size_t first = text.find_first_not_of(' ');
    const bool is_negative_number =
        text.starts_with('-') && text.find_first_not_of("0123456789.", 1) == std::string::npos;
    return first != std::string::npos && text.find_first_of("=+-@") == first && !is_negative_number;
}

std::string csv_field(const std::string& raw, std::string_view separator)
{
    std::string text = (looks_like_formula(raw) ? "'" : "") + printable(raw);

    // In many locales a spreadsheet splits at semicolons.
    if (text.find_first_of("\";") == std::string::npos &&
        text.find(separator) == std::string::npos) {
        return text;
    }
    return '"' + join(split(text, '"'), "\"\"") + '"';
}

} // namespace

std::string csv_line(const std::vector<std::string>& fields, std::string_view separator)
{
    std::vector<std::string> safe(fields.size());
    std::transform(fields.begin(), fields.end(), safe.begin(),
                   [&](const std::string& field) { return csv_field(field, separator); });
    return join(safe, separator) + '\n';
}

} // namespace chainpmu::inline support
