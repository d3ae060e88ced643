// SPDX-License-Identifier: MIT
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace chainpmu::cli {

// A file that builds one includes <nlohmann/json.hpp> too, which is slow to compile.
using json = nlohmann::ordered_json;

// Both end in a newline and are ASCII, so safe on a terminal. Bad UTF-8 becomes U+FFFD.
std::string json_text(const json& value);
std::string json_line(const json& value);

} // namespace chainpmu::cli
