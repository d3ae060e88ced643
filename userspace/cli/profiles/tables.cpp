// SPDX-License-Identifier: MIT
#include "tables.hpp"

#include "frame/json.hpp"
#include "frame/table.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace chainpmu::cli::profiles {
namespace {

template <typename Row>
std::vector<Row> first_rows(std::vector<Row> all, std::size_t rows)
{
    all.resize(std::min(all.size(), rows));
    return all;
}

std::string heading_of(grouping kind)
{
    return kind == grouping::program ? "program"
                                     : grouping_names().at(static_cast<std::size_t>(kind));
}

bool is_in_a_file(grouping kind)
{
    return kind == grouping::function || kind == grouping::line;
}

// The last columns of every table say what a row is.
std::vector<table::column> with_name_columns(std::vector<table::column> figures, grouping kind)
{
    if (is_in_a_file(kind)) {
        figures.push_back({"file"});
    }
    figures.push_back({heading_of(kind)});
    return figures;
}

std::vector<table::cell> with_name_cells(std::vector<table::cell> figures, const label& row,
                                         const table_form& form)
{
    if (is_in_a_file(row.kind)) {
        figures.emplace_back(row.file.substr(row.file.rfind('/') + 1), style::dim);
    }
    const bool is_whole = form.has_full_names || row.kind == grouping::file;
    figures.emplace_back((is_whole ? row.full_name : row.name) +
                         (row.is_inlined ? " (inlined)" : ""));
    return figures;
}

std::string shares_table(const profile& shown, grouping kind, const table_form& form)
{
    const bool has_totals = is_in_a_file(kind) || kind == grouping::file;
    std::vector<table::column> columns{{has_totals ? "   self" : "  share", align::right},
                                       {"total", align::right}};
    columns.resize(has_totals ? 2 : 1);

    table rows(with_name_columns(columns, kind));
    for (const label* each : first_rows(shown.hottest(kind), form.rows)) {
        std::vector<table::cell> figures{
            {share_text(each->self, shown.weight, shown.samples), style::bold}};
        if (has_totals) {
            figures.emplace_back(share_text(each->total, shown.weight, shown.samples));
        }
        rows.add(with_name_cells(figures, *each, form));
    }
    return rows.text(form.stream);
}

double percent_of(std::uint64_t part, std::uint64_t whole)
{
    return 100 * static_cast<double>(part) / static_cast<double>(whole);
}

json names_json(const label& row)
{
    switch (row.kind) {
    case grouping::function:
        return {{"function", row.full_name},
                {"short_name", row.name},
                {"file", row.file},
                {"inlined", row.is_inlined}};
    case grouping::line:
        return {{"source", or_null(row.source)},
                {"line", row.line != 0 ? json(row.line) : json()},
                {"function", row.owner},
                {"file", row.file}};
    case grouping::thread:
    case grouping::process:
        return {{"name", row.owner}, {"id", row.id != 0 ? json(row.id) : json()}};
    default:
        return {{"name", row.full_name}};
    }
}

json weights_json(const label& row, const profile& in)
{
    return {{"self", row.self},
            {"self_percent", percent_of(row.self, in.weight)},
            {"total", row.total},
            {"total_percent", percent_of(row.total, in.weight)}};
}

json rows_json(const profile& shown, grouping kind, std::size_t rows)
{
    json all = json::array();
    for (const label* each : first_rows(shown.hottest(kind), rows)) {
        all.push_back(names_json(*each));
        all.back().update(weights_json(*each, shown));
    }
    return all;
}

json summary_json(const profile& shown)
{
    return {{"event", shown.event},
            {"samples", shown.samples},
            {"weight", shown.weight},
            {"lost", shown.lost},
            {"cut_short", shown.cut_weight}};
}

std::int64_t signed_change(std::uint64_t before, std::uint64_t after)
{
    return static_cast<std::int64_t>(after - before);
}

} // namespace

std::string title_of(const profile& shown, const std::string& subject)
{
    return fmt::format("{} sample{} of {} in {}", with_commas(shown.samples),
                       shown.samples == 1 ? "" : "s", shown.event, subject);
}

std::string title_of(const difference& shown)
{
    const std::uint64_t before = shown.before.weight;
    const std::uint64_t after = shown.after.weight;
    return fmt::format("{} went from {} in {} to {} in {}: {:+.1f}%", shown.after.event,
                       with_commas(before), shown.before.subject, with_commas(after),
                       shown.after.subject, percent_of(after, before) - 100);
}

std::string table_of(const profile& shown, const table_form& form)
{
    std::string rows = shares_table(shown, shown.by, form);
    // Of a whole machine, one asks first which program it is.
    if (shown.is_of_cpus && shown.by == grouping::function) {
        return shares_table(shown, grouping::program,
                            {std::min<std::size_t>(form.rows, 5), false, form.stream}) +
               '\n' + rows;
    }
    return rows;
}

std::string table_of(const difference& shown, const table_form& form)
{
    const auto share = [](const label* row, const profile& in) {
        return share_text(row->self, in.weight, in.samples);
    };
    table rows(with_name_columns({{"change", align::right},
                                  {""},
                                  {"old", align::right},
                                  {"new", align::right},
                                  {"old share", align::right},
                                  {"new share", align::right}},
                                 shown.after.by));
    bool has_noise = false;
    for (const difference::row& each : first_rows(shown.rows(), form.rows)) {
        const bool is_noise = each.is_within_noise();
        has_noise |= is_noise;
        rows.add(with_name_cells(
            {{change_text(each.before->self, each.after->self), is_noise            ? style::dim
                                                                : each.change() > 0 ? style::bad
                                                                                    : style::good},
             is_noise ? "~" : "",
             with_commas(each.before->self),
             with_commas(each.after->self),
             share(each.before, shown.before),
             share(each.after, shown.after)},
            *each.after, form));
    }
    return rows.text(form.stream) +
           (has_noise ? "\n~ marks a change that sampling alone could give.\n" : "");
}

std::string json_of(const profile& shown, std::size_t rows, const std::vector<std::string>& notes,
                    const written_files& files)
{
    json all = summary_json(shown);
    all.update({{"flame_graph", files.picture},
                {"data", or_null(files.data)},
                {"by", heading_of(shown.by)},
                {"functions", rows_json(shown, grouping::function, rows)}});
    if (shown.by != grouping::function) {
        all["rows"] = rows_json(shown, shown.by, rows);
    }
    all["notes"] = notes;
    return json_text(all);
}

std::string json_of(const difference& shown, std::size_t rows,
                    const std::vector<std::string>& notes, const written_files& files)
{
    json changes = json::array();
    for (const difference::row& each : first_rows(shown.rows(), rows)) {
        changes.push_back(names_json(*each.after));
        changes.back().update({{"change", signed_change(each.before->self, each.after->self)},
                               {"within_noise", each.is_within_noise()},
                               {"old", weights_json(*each.before, shown.before)},
                               {"new", weights_json(*each.after, shown.after)}});
    }
    return json_text({{"old", summary_json(shown.before)},
                      {"new", summary_json(shown.after)},
                      {"change", signed_change(shown.before.weight, shown.after.weight)},
                      {"flame_graph", files.picture},
                      {"by", heading_of(shown.after.by)},
                      {"changes", changes},
                      {"notes", notes}});
}

} // namespace chainpmu::cli::profiles
