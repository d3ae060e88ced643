// SPDX-License-Identifier: MIT
// The JSON of a table, reduced to keys and text. What the keys mean is in table.cpp.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace chainpmu::detail {

struct json_field {
    // Folded. That of a nested object's member is "outer.inner".
    std::string key;
    // A number is in decimal.
    std::string text;
    bool is_scalar = true;
};

// Without its nulls.
using json_object = std::vector<json_field>;

// An array of entries, or an object that has one under "Events".
struct json_table {
    bool is_array = false;
    json_object header;
    std::vector<json_object> entries;
    // The place of the first element that is no object, from 1.
    std::size_t first_stray = 0;
};

// `file` is for messages.
json_table parse_table(const std::string& text, const std::filesystem::path& file);

// In quotes, and in ASCII.
std::string json_string(std::string_view text);

} // namespace chainpmu::detail
