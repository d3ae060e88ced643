// SPDX-License-Identifier: MIT
#include "metric_report.hpp"

#include "frame/table.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace chainpmu::cli::measure {
namespace {

// Rounded down, so that an incomplete count never reads as 100.
double coverage_percent(const metric_value& metric)
{
    return std::floor(metric.coverage * 1e4 + 1e-6) / 100;
}

} // namespace

std::string short_unit(const std::string& unit)
{
    constexpr std::string_view percent = "percent";
    return unit.starts_with(percent) ? '%' + unit.substr(percent.size()) : unit;
}

std::string remark_on(const metric_value& metric)
{
    if (!metric.value || metric.coverage >= 1) {
        return metric.note;
    }
    return fmt::format("({:.0f}% coverage){}{}", std::floor(coverage_percent(metric)),
                       metric.note.empty() ? "" : " ", metric.note);
}

std::string metrics_as_text(std::span<const metric_value> metrics, std::FILE* stream)
{
    table rows({{"", align::right}, {""}, {""}, {""}});
    for (const metric_value& each : metrics) {
        const double value = each.value.value_or(0);
        const int decimals = value != 0 && std::abs(value) < 0.1 ? 4 : 2;
        rows.add({{each.value ? fmt::format("{:10.{}f}", value, decimals) : "  <absent>",
                   each.value ? style::bold : style::dim},
                  each.value ? short_unit(each.unit) : "",
                  each.name,
                  {remark_on(each), each.value ? style::warning : style::dim}});
    }
    return rows.text(stream);
}

json metric_as_json(const metric_value& metric)
{
    return {{"metric", metric.name},
            {"value", or_null(metric.value)},
            {"unit", metric.unit},
            {"coverage_percent", coverage_percent(metric)},
            {"note", or_null(metric.note)}};
}

} // namespace chainpmu::cli::measure
