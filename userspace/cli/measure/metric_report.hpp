// SPDX-License-Identifier: MIT
// How a metric's value is written, by every command that has one.
#pragma once

#include "frame/json.hpp"

#include <chainpmu/metrics.hpp>

#include <cstdio>
#include <span>

namespace chainpmu::cli::measure {

inline constexpr const char* unchecked_note =
    "chainpmu's own formulas are not yet checked on silicon";

// "% of cycles" for perf's "percent of cycles".
std::string short_unit(const std::string& unit);
// "(50% coverage)", why the metric is absent, or nothing.
std::string remark_on(const metric_value& metric);

std::string metrics_as_text(std::span<const metric_value> metrics, std::FILE* stream);
json metric_as_json(const metric_value& metric);

} // namespace chainpmu::cli::measure
