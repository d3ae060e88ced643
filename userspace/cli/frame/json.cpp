// SPDX-License-Identifier: MIT
#include "json.hpp"

#include <nlohmann/json.hpp>

namespace chainpmu::cli {
namespace {

std::string dump(const json& value, int indent)
{
    return value.dump(indent, ' ', true, json::error_handler_t::replace) + '\n';
}

} // namespace

json or_null(const std::string& text)
{
    return text.empty() ? json() : json(text);
}

std::string json_text(const json& value)
{
    return dump(value, 2);
}

std::string json_line(const json& value)
{
    return dump(value, -1);
}

} // namespace chainpmu::cli
