// SPDX-License-Identifier: MIT
#include "report.hpp"

#include "frame/json.hpp"
#include "frame/table.hpp"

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
    if (!each.change->is_significant()) {
        return "no clear change";
    }
    return each.change->absolute.value > 0 ? "more" : "less";
}

std::string mean_text(const std::optional<series>& counted, bool is_nanoseconds)
{
    if (!counted) {
        return "-";
    }
    return is_nanoseconds ? fmt::format("{:.3f} ms", counted->mean / 1e6)
                          : with_commas(static_cast<unsigned long long>(
                                std::min(std::round(counted->mean), 1.8e19)));
}

std::vector<std::string> headings_of(const outcome& compared)
{
    return {"event",
            "old",
            "new",
            "change",
            fmt::format("{:g}% interval", compared.confidence_percent),
            "verdict"};
}

std::vector<std::string> cells_of(const verdict& each)
{
    std::string change;
    std::string interval;
    if (each.change) {
        const estimate shown = each.change->percent.value_or(each.change->absolute);
        const char* unit = each.change->percent ? "%" : "";
        change = fmt::format("{:+.2f}{}", shown.value, unit);
        interval = fmt::format("{0:+.2f}{2} to {1:+.2f}{2}", shown.low, shown.high, unit);
    }
    return {each.after.name,
            mean_text(each.before, each.after.is_nanoseconds),
            mean_text(each.after.counted, each.after.is_nanoseconds),
            change,
            interval,
            word_for(each) + (each.is_exceeded() ? fmt::format(": above {:g}%", *each.limit) : "")};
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
                          {"deviation", counted->deviation}}
                   : json();
}

json json_of(const estimate& change)
{
    return {{"value", change.value}, {"low", change.low}, {"high", change.high}};
}

} // namespace

std::string as_text(const outcome& compared)
{
    std::vector<table::column> columns;
    for (const std::string& heading : headings_of(compared)) {
        columns.push_back({heading, align::right});
    }
    columns.front().alignment = columns.back().alignment = align::left;

    table rows(columns);
    for (const verdict& each : compared.verdicts) {
        const std::vector<std::string> texts = cells_of(each);
        std::vector<table::cell> cells(texts.begin(), texts.end());
        if (each.change && each.change->is_significant()) {
            cells.back().style = each.change->absolute.value > 0 ? style::bad : style::good;
        }
        rows.add(std::move(cells));
    }

    std::string text = fmt::format("old: {}\nnew: {}\n{} runs on {}\n\n{}",
                                   printable(compared.old_command), printable(compared.new_command),
                                   compared.runs, printable(compared.where), rows.text());
    text += compared.notes.empty() ? "" : "\n";
    for (const std::string& note : compared.notes) {
        text += wrapped("Note: ", note);
    }
    return text;
}

std::string as_markdown(const outcome& compared)
{
    const auto line_of = [](std::vector<std::string> cells) {
        std::transform(cells.begin(), cells.end(), cells.begin(), markdown_text);
        return "| " + join(cells, " | ") + " |\n";
    };

    std::string text =
        fmt::format("- old: {}\n- new: {}\n- {} runs on {}\n\n{}|---|--:|--:|--:|--:|---|\n",
                    markdown_text(compared.old_command), markdown_text(compared.new_command),
                    compared.runs, markdown_text(compared.where), line_of(headings_of(compared)));
    for (const verdict& each : compared.verdicts) {
        text += line_of(cells_of(each));
    }
    for (const std::string& note : compared.notes) {
        text.append("\nNote: ").append(markdown_text(note)).append("\n");
    }
    return text;
}

std::string as_json(const outcome& compared)
{
    json events = json::array();
    for (const verdict& each : compared.verdicts) {
        events.push_back(
            {{"event", each.after.name},
             {"unit", each.after.is_nanoseconds ? "ns" : ""},
             {"user_mode_only", each.is_user_mode_only},
             {"old", json_of(each.before)},
             {"new", json_of(each.after.counted)},
             {"difference", each.change ? json_of(each.change->absolute) : json()},
             {"percent",
              each.change && each.change->percent ? json_of(*each.change->percent) : json()},
             {"verdict", word_for(each)},
             {"limit_percent", or_null(each.limit)},
             {"exceeded", each.is_exceeded()}});
    }
    return json_text({{"old", compared.old_command},
                      {"new", compared.new_command},
                      {"where", compared.where},
                      {"confidence_percent", compared.confidence_percent},
                      {"events", events},
                      {"notes", compared.notes}});
}

} // namespace chainpmu::cli::compare
