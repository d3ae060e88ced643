// SPDX-License-Identifier: MIT
#include "report.hpp"

#include "frame/json.hpp"
#include "frame/table.hpp"
#include "remarks.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace chainpmu::cli::compare {
namespace {

std::string word_for(const verdict& each)
{
    if (!each.change) {
        return "not compared";
    }
    if (each.change->is_negligible()) {
        return "negligible";
    }
    if (!each.change->is_significant()) {
        return "no clear change";
    }
    return each.has_risen() ? "more" : "less";
}

table::cell verdict_cell(const verdict& each)
{
    const std::string word = word_for(each);
    if (each.standing == standing::exceeded) {
        return {fmt::format("{}: above {:g}%", word, *each.limit), style::bad};
    }
    if (each.standing == standing::undecided) {
        return {fmt::format("{}: may be above {:g}%", word, *each.limit), style::warning};
    }
    return {word, word == "more" ? style::bad : word == "less" ? style::good : style::plain};
}

std::string amount_text(double amount, const std::string& unit)
{
    if (unit == nanoseconds_unit) {
        return fmt::format("{:.3f} ms", amount / 1e6);
    }
    if (unit == bytes_unit) {
        return fmt::format("{:.2f} MiB", amount / (1 << 20));
    }
    return with_commas(static_cast<unsigned long long>(std::min(std::round(amount), 1.8e19)));
}

std::string mean_text(const std::optional<series>& counted, const std::string& unit,
                      bool is_upper_bound)
{
    return counted ? (is_upper_bound ? "<" : "") + amount_text(counted->trimmed_mean, unit) : "-";
}

// After the event, and the command if there are several.
std::vector<table::cell> cells_of(const verdict& each, const gate& rules)
{
    const quantity& after = each.after;
    const std::string mean = mean_text(after.counted, after.unit, after.is_upper_bound);
    if (rules.only_saves) {
        const bool has_interval =
            after.counted && !after.is_upper_bound && after.counted->trimmed_mean > 0;
        return {mean, has_interval
                          ? fmt::format("+-{:.2f}%", 100 * after.counted->reach(rules.confidence) /
                                                         after.counted->trimmed_mean)
                          : ""};
    }

    std::string change;
    std::string interval;
    if (each.change) {
        const estimate shown = each.change->percent.value_or(each.change->absolute);
        const char* unit = each.change->percent ? "%" : "";
        change = fmt::format("{:+.2f}{}", shown.value, unit);
        interval = fmt::format("{0:+.2f}{2} to {1:+.2f}{2}", shown.low, shown.high, unit);
    }
    return {mean_text(each.before, after.unit, each.is_before_upper_bound), mean, change, interval,
            verdict_cell(each)};
}

struct grid {
    std::vector<table::column> columns;
    std::vector<std::vector<table::cell>> rows;
};

// The rows of one event stand together, so that the commands can be told apart at a glance.
grid grid_of(const outcome& compared)
{
    const bool has_several = compared.comparisons.size() > 1;
    const std::string interval = fmt::format("{:g}% interval", 100 * compared.rules.confidence);

    grid all{{{"event"}}, {}};
    if (has_several) {
        all.columns.push_back({"command"});
    }
    if (compared.rules.only_saves) {
        all.columns.insert(all.columns.end(), {{"mean", align::right}, {interval, align::right}});
    } else {
        all.columns.insert(
            all.columns.end(),
            {{compared.rules.baseline.empty() ? compared.label_of(0) : "old", align::right},
             {has_several ? "new" : compared.label_of(compared.sides.size() - 1), align::right},
             {"change", align::right},
             {interval, align::right},
             {"verdict"}});
    }

    for (std::size_t row = 0; row < compared.comparisons.front().verdicts.size(); ++row) {
        for (const comparison& each : compared.comparisons) {
            const verdict& own = each.verdicts.at(row);
            std::vector<table::cell> cells = cells_of(own, compared.rules);
            if (has_several) {
                cells.emplace(cells.begin(), compared.label_of(each.index));
            }
            cells.emplace(cells.begin(), own.after.name);
            all.rows.push_back(std::move(cells));
        }
    }
    return all;
}

// `shown` is side::command or side::program. Empty if nothing is compared.
std::string old_text(const outcome& compared, std::string side::* shown)
{
    const std::vector<side>& baseline = compared.rules.baseline;
    if (baseline.empty()) {
        return compared.rules.only_saves ? "" : compared.sides.front().*shown;
    }
    return baseline.size() == 1 ? baseline.front().*shown + " (from " + compared.baseline_file + ')'
                                : "from " + compared.baseline_file;
}

std::vector<std::string> heading_lines(const outcome& compared, std::string side::* shown)
{
    std::vector<std::string> lines;
    if (!compared.rules.baseline.empty()) {
        lines.push_back("old: " + old_text(compared, shown));
    }
    for (std::size_t index = 0; index < compared.sides.size(); ++index) {
        lines.push_back(compared.label_of(index) + ": " + compared.sides[index].*shown);
    }

    const auto [fewest, most] = std::minmax_element(
        compared.sides.begin(), compared.sides.end(),
        [](const side& one, const side& other) { return one.runs < other.runs; });
    lines.push_back(fmt::format(
        "{}{} runs on {}", fewest->runs < most->runs ? std::to_string(fewest->runs) + " to " : "",
        most->runs, compared.where));
    return lines;
}

// Markdown has no character that is safe in every place but letters and digits.
std::string markdown_text(const std::string& text)
{
    std::string escaped;
    for (const char letter : printable(text)) {
        if (std::string_view("\\`*_[]<>|&~!#$@").find(letter) != std::string_view::npos) {
            escaped += '\\';
        }
        escaped += letter;
    }
    return escaped;
}

json json_of(const std::optional<series>& counted)
{
    return counted ? json{{"runs", counted->runs},
                          {"mean", counted->mean},
                          {"deviation", counted->deviation},
                          {"trimmed_mean", counted->trimmed_mean},
                          {"outliers", counted->outliers.runs}}
                   : json();
}

json json_of(const estimate& change)
{
    return {{"value", change.value}, {"low", change.low}, {"high", change.high}};
}

json json_of(standing result)
{
    constexpr std::array names{"kept", "undecided", "unchecked", "exceeded"};
    return names.at(static_cast<std::size_t>(result));
}

json json_of(const verdict& each, const std::string& label)
{
    return {
        {"event", each.after.name},
        {"name", label},
        {"unit", each.after.unit},
        {"user_mode_only", leaves_out_kernel(each.after)},
        {"upper_bound", each.after.is_upper_bound},
        {"old", json_of(each.before)},
        {"new", json_of(each.after.counted)},
        {"difference", each.change ? json_of(each.change->absolute) : json()},
        {"percent", each.change && each.change->percent ? json_of(*each.change->percent) : json()},
        {"verdict", word_for(each)},
        {"limit_percent", or_null(each.limit)},
        {"limit", each.limit ? json_of(each.standing) : json()},
        {"exceeded", each.standing == standing::exceeded}};
}

} // namespace

std::string as_text(const outcome& compared)
{
    std::string text;
    for (const std::string& line : heading_lines(compared, &side::command)) {
        text += printable(line) + '\n';
    }

    const grid all = grid_of(compared);
    table rows(all.columns);
    for (const std::vector<table::cell>& cells : all.rows) {
        rows.add(cells);
    }
    text += '\n' + rows.text() + (compared.notes.empty() ? "" : "\n");

    for (const std::string& note : compared.notes) {
        text += wrapped("Note: ", note);
    }
    if (!compared.next.lines.empty()) {
        text += '\n' + wrapped("", compared.next.purpose) + "  $ " +
                join(compared.next.lines, "\n  $ ") + '\n';
    }
    return text;
}

std::string as_markdown(const outcome& compared)
{
    std::string text;
    for (const std::string& line : heading_lines(compared, &side::program)) {
        text += "- " + markdown_text(line) + '\n';
    }

    const grid all = grid_of(compared);
    std::string rule = "|";
    text += "\n|";
    for (const table::column& column : all.columns) {
        text += ' ' + markdown_text(column.heading) + " |";
        rule += column.alignment == align::right ? "--:|" : "---|";
    }
    text += '\n' + rule + '\n';
    for (const std::vector<table::cell>& cells : all.rows) {
        text += '|';
        for (const table::cell& cell : cells) {
            text += ' ' + markdown_text(cell.text) + " |";
        }
        text += '\n';
    }

    // Whoever reads this does not see standard error.
    for (const std::string& complaint : complaints_about(compared)) {
        text += "\n**Failed:** " + markdown_text(complaint) + '\n';
    }
    for (const std::string& note : compared.notes) {
        text += "\nNote: " + markdown_text(note) + '\n';
    }
    if (!compared.next.shared_lines.empty()) {
        // No text can end a block of code that is indented.
        text += '\n' + markdown_text(compared.next.purpose) + "\n\n    " +
                join(compared.next.shared_lines, "\n    ") + '\n';
    }
    return text;
}

std::string as_json(const outcome& compared)
{
    json commands = json::array();
    for (std::size_t index = 0; index < compared.sides.size(); ++index) {
        const side& each = compared.sides[index];
        commands.push_back(
            {{"name", compared.label_of(index)}, {"program", each.program}, {"runs", each.runs}});
    }
    json events = json::array();
    for (const comparison& each : compared.comparisons) {
        for (const verdict& row : each.verdicts) {
            events.push_back(json_of(row, compared.label_of(each.index)));
        }
    }
    const conditions& now = compared.sides.front().conditions;
    return json_text(
        {{"old", or_null(old_text(compared, &side::program))},
         {"new", compared.sides.back().program},
         {"commands", commands},
         {"where", compared.where},
         {"kernel", now.kernel},
         {"governor", now.governor},
         {"confidence_percent", std::round(compared.rules.confidence * 1e10) / 1e8},
         {"limits",
          compared.rules.limits.empty() ? json() : json_of(worst_of(compared.comparisons))},
         {"events", events},
         {"notes", compared.notes},
         {"next_commands", compared.next.shared_lines}});
}

} // namespace chainpmu::cli::compare
