// SPDX-License-Identifier: MIT
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>

namespace chainpmu::cli {

// A file that builds a value includes <nlohmann/json.hpp> too, which is slow to compile.
using json = nlohmann::ordered_json;

// Both end in a newline and are ASCII, so safe on a terminal. Bad UTF-8 becomes U+FFFD.
std::string json_text(const json& value);
std::string json_line(const json& value);

// Null for an empty text, or for no value.
json or_null(const std::string& text);
template <typename Value, typename Json = json>
Json or_null(const std::optional<Value>& value)
{
    return value ? Json(*value) : Json();
}

} // namespace chainpmu::cli
