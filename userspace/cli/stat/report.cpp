// SPDX-License-Identifier: MIT
#include "report.hpp"

#include "frame/json.hpp"
#include "frame/table.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <span>

namespace chainpmu::cli::stat {
namespace {

std::string name_of(status status)
{
    constexpr std::array names{"counted", "not counted", "not supported", "not permitted"};
    return names.at(static_cast<std::size_t>(status));
}

// Clocks are shown in milliseconds.
std::optional<detail::event_unit> unit_of(const row& row)
{
    return row.is_clock ? detail::event_unit{1e-6, "msec"} : row.unit;
}

std::string unit_name(const row& row)
{
    return unit_of(row).value_or(detail::event_unit{}).name;
}

// As perf shows it: in its unit, and with a status in place of a missing number.
std::string perf_value(const row& row, bool commas, int decimals = 2)
{
    if (row.status != status::counted) {
        return '<' + name_of(row.status) + '>';
    }
    if (const std::optional<detail::event_unit> unit = unit_of(row)) {
        return fmt::format("{:.{}f}", static_cast<double>(row.value) * unit->scale, decimals);
    }
    return commas ? with_commas(row.value) : std::to_string(row.value);
}

// To perf, an event that never opened ran for all of its no time.
double perf_coverage(const row& row)
{
    return row.enabled_ns == 0 ? 100 : row.coverage_percent;
}

std::string ratio_value(const row& row)
{
    return row.ratio ? fmt::format("{:.3f}", row.ratio->value) : "";
}

std::string ratio_unit(const row& row)
{
    return row.ratio ? row.ratio->unit : "";
}

std::string time_of(const context& context)
{
    return context.time ? fmt::format("{:.9f}", *context.time) : "";
}

std::string spread_text(const std::optional<spread>& spread)
{
    return spread ? fmt::format("( +- {:5.2f}% )", spread->percent) : "";
}

std::span<const std::string> new_notes(const context& context)
{
    return std::span(context.notes).subspan(context.notes_shown);
}

std::string text_rows(std::span<const row> some, const context& context, std::FILE* stream)
{
    constexpr auto right = table::align::right;
    table rows({{"", right}, {""}, {""}, {""}, {""}});

    for (const row& row : some) {
        const bool counted = row.status == status::counted;
        const std::string time = context.time ? fmt::format("{:10.3f} ", *context.time) : "";
        // Wide enough that the columns of one interval line up with the next one's.
        rows.add({{fmt::format("{}{:>19}", time, perf_value(row, true)),
                   counted ? style::bold : style::dim},
                  fmt::format("{:4} {}", unit_name(row), row.event.label),
                  row.ratio ? fmt::format("# {:>8} {}", ratio_value(row), ratio_unit(row)) : "",
                  spread_text(row.spread),
                  {counted && row.coverage_percent < 100
                       ? fmt::format("({:.2f}% coverage)", row.coverage_percent)
                       : "",
                   style::warning}});
    }
    return rows.text(stream);
}

std::string text_parts(const summary& summary, const context& context, std::FILE* stream)
{
    std::vector<std::string> parts;
    for (auto first = summary.rows.begin(); first != summary.rows.end();) {
        const part_name& part = first->part;
        const auto end = std::find_if(first, summary.rows.end(),
                                      [&](const row& row) { return row.part.label != part.label; });
        parts.push_back((part.title.empty() ? "" : printable(part.title) + ":\n") +
                        text_rows({first, end}, context, stream));
        first = end;
    }
    return join(parts, context.time ? "" : "\n");
}

std::string text_times(const summary& summary)
{
    std::string text = fmt::format("{:19.9f}  seconds time elapsed", summary.elapsed_seconds);
    text += summary.elapsed_spread ? "  " + spread_text(summary.elapsed_spread) + '\n' : "\n";
    if (summary.user_seconds && summary.system_seconds) {
        text += fmt::format("{:19.9f}  seconds user\n{:19.9f}  seconds sys\n",
                            *summary.user_seconds, *summary.system_seconds);
    }
    return text;
}

json json_of(const std::optional<spread>& spread)
{
    return spread ? json{{"deviation", spread->deviation}, {"percent", spread->percent}} : json();
}

json json_of(const row& row)
{
    const auto if_counted = [&](const auto& number) {
        return row.status == status::counted ? json(number) : json();
    };

    json object{{"event", row.event.label},
                {"status", name_of(row.status)},
                {"value", if_counted(row.value)},
                {"count", if_counted(row.count)},
                {"unit", row.is_clock ? "ns" : ""},
                {"quantity",
                 row.unit
                     ? if_counted(json{{"value", static_cast<double>(row.value) * row.unit->scale},
                                       {"unit", row.unit->name}})
                     : json()},
                {"enabled_ns", row.enabled_ns},
                {"running_ns", row.running_ns},
                {"coverage_percent", row.coverage_percent},
                {"values", row.values},
                {"spread", json_of(row.spread)},
                {"ratio",
                 row.ratio ? json{{"value", row.ratio->value}, {"unit", row.ratio->unit}} : json()},
                {"note", row.note.empty() ? json() : json(row.note)}};
    if (!row.part.key.empty()) {
        object[row.part.key] = row.part.label;
    }
    return object;
}

} // namespace

std::string text_report(const summary& summary, const context& context, std::FILE* stream)
{
    std::string heading = "\nCounts for " + printable(context.subject);
    heading += context.pmus.empty() ? "" : ", from " + join(context.pmus, " and ");
    heading += summary.runs > 1 ? fmt::format(" ({} runs):\n\n", summary.runs) : ":\n\n";

    std::string notes;
    for (const std::string& note : new_notes(context)) {
        notes += paint("Note: ", style::warning, stream) + printable(note) + '\n';
    }

    const std::string rows = text_parts(summary, context, stream);
    if (context.time) {
        return notes + (context.is_first ? heading : "") + rows;
    }
    return heading + rows + '\n' + text_times(summary) + '\n' + notes;
}

std::string separated_report(const summary& summary, const context& context,
                             const std::string& separator)
{
    std::string text;
    for (const row& row : summary.rows) {
        std::vector<std::string> fields{perf_value(row, false),
                                        unit_name(row),
                                        row.event.label,
                                        std::to_string(row.running_ns),
                                        fmt::format("{:.2f}", perf_coverage(row)),
                                        ratio_value(row),
                                        ratio_unit(row)};
        if (summary.runs > 1) {
            fields.insert(fields.begin() + 3,
                          fmt::format("{:.2f}%", row.spread.value_or(spread{}).percent));
        }
        if (!row.part.key.empty()) {
            fields.insert(fields.begin(), row.part.label);
        }
        if (context.time) {
            fields.insert(fields.begin(), time_of(context));
        }
        text += csv_line(fields, separator);
    }

    // Kept to one field, so that no part of a note can become a formula.
    const std::string splitters = separator + ",;";
    for (std::string note : new_notes(context)) {
        std::replace_if(
            note.begin(), note.end(),
            [&](char letter) { return splitters.find(letter) != std::string::npos; }, ' ');
        text.append("# ").append(printable(note)).append("\n");
    }
    return text;
}

std::string perf_json_report(const summary& summary, const context& context)
{
    std::string text;
    for (const row& row : summary.rows) {
        json line = context.time ? json{{"interval", *context.time}} : json::object();
        if (!row.part.key.empty()) {
            line[row.part.key] = row.part.label;
        }
        line["counter-value"] = perf_value(row, false, 6);
        line["unit"] = unit_name(row);
        line["event"] = row.event.label;
        if (row.spread) {
            line["variance"] = row.spread->percent;
        }
        line["event-runtime"] = row.running_ns;
        line["pcnt-running"] = perf_coverage(row);
        if (row.ratio) {
            line["metric-value"] = fmt::format("{:f}", row.ratio->value);
            line["metric-unit"] = row.ratio->unit;
        }
        if (!row.note.empty()) {
            line["note"] = row.note;
        }
        text += json_line(line);
    }
    return text;
}

std::string csv_report(const summary& summary, const context& context)
{
    const std::string& part_key = summary.rows.front().part.key;
    std::string text;
    if (context.is_first) {
        text = "time,event,status,value,count,unit,enabled_ns,running_ns,coverage_percent,spread_"
               "percent,ratio,ratio_unit,note" +
               (part_key.empty() ? "\n" : ',' + part_key + '\n');
    }
    for (const row& row : summary.rows) {
        const bool counted = row.status == status::counted;
        std::vector<std::string> fields{time_of(context),
                                        row.event.label,
                                        name_of(row.status),
                                        counted ? std::to_string(row.value) : "",
                                        counted ? std::to_string(row.count) : "",
                                        row.is_clock ? "ns" : "",
                                        std::to_string(row.enabled_ns),
                                        std::to_string(row.running_ns),
                                        fmt::format("{:.2f}", row.coverage_percent),
                                        row.spread ? fmt::format("{:.2f}", row.spread->percent)
                                                   : "",
                                        ratio_value(row),
                                        ratio_unit(row),
                                        row.note};
        if (!part_key.empty()) {
            fields.push_back(row.part.label);
        }
        text += csv_line(fields);
    }
    return text;
}

std::string json_report(const summary& summary, const context& context)
{
    const auto if_known = [](std::optional<double> number) {
        return number ? json(*number) : json();
    };

    json events = json::array();
    for (const row& row : summary.rows) {
        events.push_back(json_of(row));
    }
    const json report{{"subject", context.subject},
                      {"pmus", context.pmus},
                      {"time", if_known(context.time)},
                      {"runs", summary.runs},
                      {"elapsed_seconds", summary.elapsed_seconds},
                      {"elapsed_spread", json_of(summary.elapsed_spread)},
                      {"user_seconds", if_known(summary.user_seconds)},
                      {"system_seconds", if_known(summary.system_seconds)},
                      {"events", events},
                      {"notes", context.notes}};
    return context.time ? json_line(report) : json_text(report);
}

} // namespace chainpmu::cli::stat
