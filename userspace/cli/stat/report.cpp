// SPDX-License-Identifier: MIT
#include "report.hpp"

#include "frame/json.hpp"
#include "frame/table.hpp"
#include "measure/metric_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <utility>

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

// A value as perf shows it: in its unit, and with a status in place of a missing number.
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

// perf prints a coverage of 100% for an event that was never enabled.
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

json with_labels(json object, const part_name& part)
{
    object.update(labels_of(part));
    return object;
}

std::vector<std::string> with_labels(std::vector<std::string> fields, const part_name& part)
{
    for (const json& label : labels_of(part)) {
        fields.push_back(label.is_string() ? label.get<std::string>() : label.dump());
    }
    return fields;
}

// `fields` has perf's seven columns. The time, the part and the spread go where perf has them.
std::string separated_line(std::vector<std::string> fields, part_name part,
                           const std::optional<std::string>& spread, const context& context,
                           const std::string& separator)
{
    constexpr std::ptrdiff_t after_event = 3;
    if (spread) {
        fields.insert(fields.begin() + after_event, *spread);
    }
    if (!part.cgroup.empty()) {
        fields.insert(fields.begin() + after_event, std::exchange(part.cgroup, ""));
    }
    const std::vector<std::string> first = leading_fields(std::move(part), context);
    fields.insert(fields.begin(), first.begin(), first.end());
    return csv_line(fields, separator);
}

std::string metric_number(const metric_row& metric)
{
    return metric.value ? fmt::format("{:f}", *metric.value) : "";
}

std::string metric_coverage(const metric_row& metric)
{
    return metric.value ? fmt::format("{:.2f}", 100 * metric.coverage) : "";
}

// perf puts a metric's name after its unit.
std::string unit_and_name(const metric_row& metric)
{
    return (metric.unit.empty() ? "" : metric.unit + "  ") + metric.name;
}

std::string spread_text(const std::optional<spread>& spread)
{
    return spread ? fmt::format("( +- {:5.2f}% )", spread->percent) : "";
}

std::vector<std::string> new_notes(const context& context)
{
    return texts_of({context.notes.begin() + static_cast<std::ptrdiff_t>(context.notes_shown),
                     context.notes.end()});
}

std::string text_rows(const std::vector<const row*>& some, const context& context,
                      std::FILE* stream)
{
    constexpr auto right = align::right;
    table rows({{"", right}, {""}, {""}, {""}, {""}});

    for (const row* each : some) {
        const row& row = *each;
        const bool counted = row.status == status::counted;
        const std::string time = context.time ? fmt::format("{:10.3f} ", *context.time) : "";
        // Wide enough that the columns of one interval line up with the next one's.
        rows.add({{fmt::format("{}{:>19}", time, perf_value(row, context.has_commas)),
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
                {"note", or_null(row.notes_text())}};
    return with_labels(std::move(object), row.part);
}

} // namespace

std::string time_of(const context& context)
{
    if (context.is_total) {
        return "summary";
    }
    return context.time ? fmt::format("{:.9f}", *context.time) : "";
}

json labels_of(const part_name& part)
{
    json labels = json::object();
    const auto add = [&labels](const char* key, const auto& value) {
        if (value != std::decay_t<decltype(value)>{}) {
            labels[key] = value;
        }
    };
    add("cpu", part.cpu);
    add("core", part.core);
    add("aggregate-number", part.cpus_in_core);
    add("thread", part.thread);
    add("core_type", part.core_type);
    add("cgroup", part.cgroup);
    return labels;
}

std::vector<std::string> leading_fields(part_name part, const context& context)
{
    const std::string time = time_of(context);
    part.cpu.insert(0, part.cpu.empty() ? "" : "CPU");
    return with_labels(std::vector(time.empty() ? 0 : 1, time), part);
}

std::string separated_notes(const context& context, const std::vector<std::string>& more,
                            const std::string& separator)
{
    std::vector<std::string> notes = new_notes(context);
    notes.insert(notes.end(), more.begin(), more.end());

    // A note is kept to one field, so that a spreadsheet takes no part of it for a formula.
    const std::string splitters = separator + ",;";
    std::string text;
    for (std::string& note : notes) {
        std::replace_if(
            note.begin(), note.end(),
            [&](char letter) { return splitters.find(letter) != std::string::npos; }, ' ');
        text.append("# ").append(printable(note)).append("\n");
    }
    return text;
}

std::string text_parts(const summary& summary, const context& context, std::FILE* stream)
{
    const auto rows = rows_by_part(summary);
    std::map<part_name, std::vector<metric_value>> metrics;
    for (const metric_row& each : summary.metrics) {
        metrics[each.part].push_back(each);
    }

    std::vector<std::string> parts;
    for (const part_name& part : parts_in(summary)) {
        parts.push_back((part.title.empty() ? "" : printable(part.title) + ":\n") +
                        text_rows(rows.at(part), context, stream) +
                        (metrics[part].empty() || context.time ? "" : "\n") +
                        metrics_as_text(metrics[part], stream));
    }
    return join(parts, context.time ? "" : "\n");
}

std::string text_report(const std::string& rows, const summary& summary, const context& context,
                        std::FILE* stream)
{
    std::string heading = "\nCounts for " + printable(context.subject);
    heading += context.pmus.empty() ? "" : ", from " + join(context.pmus, " and ");
    heading += summary.runs > 1 ? fmt::format(" ({} runs):\n\n", summary.runs) : ":\n\n";

    std::string notes;
    for (const std::string& note : new_notes(context)) {
        notes += paint("Note: ", style::warning, stream) + printable(note) + '\n';
    }

    if (context.time) {
        return notes + (context.is_first ? heading : "") + rows;
    }
    return heading + rows + (rows.empty() ? "" : "\n") + text_times(summary) + '\n' + notes;
}

std::string separated_report(const summary& summary, const context& context,
                             const std::string& separator)
{
    std::string text;
    for (const row& row : summary.rows) {
        const std::string spread =
            fmt::format("{:.2f}%", row.spread.value_or(measure::spread{}).percent);
        text += separated_line(
            {perf_value(row, false), unit_name(row), row.event.label,
             std::to_string(row.running_ns), fmt::format("{:.2f}", perf_coverage(row)),
             ratio_value(row), ratio_unit(row)},
            row.part, summary.runs > 1 ? std::optional(spread) : std::nullopt, context, separator);
    }
    std::vector<std::string> notes;
    for (const metric_row& metric : summary.metrics) {
        text += separated_line(
            {"", "", "", "", metric_coverage(metric), metric_number(metric), unit_and_name(metric)},
            metric.part, summary.runs > 1 ? std::optional("") : std::nullopt, context, separator);
        if (!metric.note.empty() && context.is_first) {
            notes.push_back(metric.name + ": " + metric.note);
        }
    }
    return text + separated_notes(context, notes, separator);
}

std::string perf_json_report(const summary& summary, const context& context)
{
    std::string text;
    const json start = context.time ? json{{"interval", *context.time}} : json::object();
    for (const row& row : summary.rows) {
        json line = with_labels(start, row.part);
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
        if (!row.notes.empty()) {
            line["note"] = row.notes_text();
        }
        text += json_line(line);
    }
    for (const metric_row& metric : summary.metrics) {
        json line = with_labels(start, metric.part);
        line["metric-value"] = metric.value ? metric_number(metric) : "none";
        line["metric-unit"] = unit_and_name(metric);
        line["pcnt-running"] = metric_as_json(metric)["coverage_percent"];
        if (!metric.note.empty()) {
            line["note"] = metric.note;
        }
        text += json_line(line);
    }
    return text;
}

std::string csv_report(const summary& summary, const context& context)
{
    std::string text;
    if (context.is_first) {
        text = "time,event,status,value,count,unit,enabled_ns,running_ns,coverage_percent,spread_"
               "percent,ratio,ratio_unit,note";
        const json labels =
            labels_of(summary.rows.empty() ? part_name{} : summary.rows.front().part);
        for (const auto& label : labels.items()) {
            text += ',' + label.key();
        }
        text += '\n';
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
                                        row.notes_text()};
        text += csv_line(with_labels(std::move(fields), row.part));
    }
    for (const metric_row& metric : summary.metrics) {
        const std::vector<std::string> fields{time_of(context),
                                              metric.name,
                                              metric.value ? "metric" : "absent",
                                              "",
                                              "",
                                              "",
                                              "",
                                              "",
                                              metric_coverage(metric),
                                              "",
                                              metric_number(metric),
                                              metric.unit,
                                              metric.note};
        text += csv_line(with_labels(fields, metric.part));
    }
    return text;
}

std::string json_report(const summary& summary, const context& context)
{
    json events = json::array();
    for (const row& row : summary.rows) {
        events.push_back(json_of(row));
    }
    json metrics = json::array();
    for (const metric_row& metric : summary.metrics) {
        metrics.push_back(with_labels(metric_as_json(metric), metric.part));
    }
    const json report{{"subject", context.subject},
                      {"pmus", context.pmus},
                      {"time", or_null(context.time)},
                      {"runs", summary.runs},
                      {"elapsed_seconds", summary.elapsed_seconds},
                      {"elapsed_spread", json_of(summary.elapsed_spread)},
                      {"user_seconds", or_null(summary.user_seconds)},
                      {"system_seconds", or_null(summary.system_seconds)},
                      {"events", events},
                      {"metrics", metrics},
                      {"notes", texts_of(context.notes)}};
    return context.time || context.is_total ? json_line(report) : json_text(report);
}

} // namespace chainpmu::cli::stat
