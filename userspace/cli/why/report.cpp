// SPDX-License-Identifier: MIT
#include "report.hpp"

#include "frame/shell_words.hpp"
#include "frame/table.hpp"
#include "measure/metric_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace chainpmu::cli::why {
namespace {

std::string bar_of(double percent)
{
    constexpr std::size_t width = 25;
    const auto filled = std::lround(std::clamp(percent, 0.0, 100.0) * width / 100);
    return fmt::format("{:.<{}}", std::string(static_cast<std::size_t>(filled), '#'), width);
}

std::string sampling_command(const observation& seen, const analysis& core)
{
    return quote_command({"chainpmu", "record", "-e", core.event_to_sample}) + ' ' + seen.target;
}

std::string title_of(const analysis& core)
{
    const std::string list = std::filesystem::path(core.seen->core.events.table()).filename();
    std::string title = core.seen->core.model.full_id() + (list.empty() ? "" : " (" + list + ')') +
                        (core.seen->cpus.empty() ? "" : ", " + core.seen->cpus);
    title = paint(printable(title), style::bold);
    if (core.cycles == 0U) {
        return title + ": it did not run there\n";
    }
    title += core.cycles ? "\n  " + with_commas(*core.cycles) + " cycles" : "";
    title += core.ipc ? fmt::format(", {:.2f} instructions per cycle", *core.ipc) : "";
    return title + '\n';
}

std::string bars_of(const analysis& core)
{
    if (core.layout == nullptr) {
        return "";
    }
    if (!core.no_shares.empty()) {
        return '\n' + wrapped("No breakdown: ", core.no_shares);
    }

    table rows({{""}, {"", align::right}, {""}, {""}});
    for (const auto& [rule, metric] : core.shares) {
        const style look = core.largest && core.largest->rule == rule ? style::bold : style::plain;
        rows.add(
            {{std::string(static_cast<std::size_t>(2 + 2 * rule->depth), ' ').append(rule->title),
              look},
             {metric.value ? fmt::format("{:.2f}%", *metric.value) : "<absent>", look},
             {metric.value ? bar_of(*metric.value) : "", look},
             {measure::remark_on(metric), style::dim}});
    }
    return fmt::format("\n{}{}:\n{}", core.layout->heading,
                       core.layout->overlaps ? " (these overlap: do not add them up)" : "",
                       rows.text());
}

// All the absent rates share one line, so that the report keeps to one screen.
std::string rates_of(const analysis& core)
{
    std::vector<metric_value> known;
    std::vector<std::string> absent;
    std::string reason;
    for (const metric_value& each : core.rates) {
        if (each.value) {
            known.push_back(each);
        } else {
            absent.push_back(each.name);
            reason = reason.empty() ? each.note : reason;
        }
    }

    const bool has_cause = core.largest && core.largest->rule->topic != topic::work;
    std::string text = has_cause
                           ? fmt::format("\nMiss rates behind \"{}\":\n", core.largest->rule->title)
                           : "\nMiss rates:\n";
    text += measure::metrics_as_text(known, stdout);
    if (absent.size() == 1) {
        text += wrapped("  absent: ", absent.front() + ", as " + reason);
    } else if (!absent.empty()) {
        text +=
            wrapped("  absent: ", fmt::format("{}, as {}; and {} more, whose reasons --all gives",
                                              absent.front(), reason, absent.size() - 1));
    }
    return core.rates.empty() ? "" : text;
}

std::vector<std::string> notes_on(const observation& seen, const std::vector<analysis>& cores)
{
    std::vector<std::string> notes = seen.notes;
    if (std::any_of(cores.begin(), cores.end(), std::mem_fn(&analysis::is_unchecked))) {
        notes.emplace_back(measure::unchecked_note);
    }
    return notes;
}

json json_of(const std::vector<metric_value>& metrics)
{
    json list = json::array();
    for (const metric_value& each : metrics) {
        list.push_back(measure::metric_as_json(each));
    }
    return list;
}

} // namespace

std::string screen(const observation& seen, const std::vector<analysis>& cores, bool lists_all)
{
    std::string text = "\nWhy " + printable(seen.subject) + " takes its time\n";
    for (const analysis& core : cores) {
        text += '\n' + title_of(core);
        if (core.advice.empty()) {
            continue;
        }
        text += bars_of(core);
        text += lists_all ? "\nAll metrics:\n" + measure::metrics_as_text(core.metrics, stdout)
                          : rates_of(core);
        text += '\n' + wrapped("Next:  ", core.advice);
        text +=
            "       " + paint("$ " + printable(sampling_command(seen, core)), style::bold) + '\n';
        text += core.cannot_tell.empty() ? "" : wrapped("Limit: ", core.cannot_tell);
    }
    for (const std::string& note : notes_on(seen, cores)) {
        text += wrapped("Note:  ", note);
    }
    return text;
}

std::string as_json(const observation& seen, const std::vector<analysis>& cores)
{
    json list = json::array();
    for (const analysis& core : cores) {
        json shares = json::array();
        for (const auto& [rule, metric] : core.shares) {
            shares.push_back(measure::metric_as_json(metric));
            shares.back().update({{"title", rule->title}, {"depth", rule->depth}});
        }
        list.push_back(
            {{"cpu", core.seen->core.model.full_id()},
             {"cycles", or_null(core.cycles)},
             {"shares", shares},
             {"shares_overlap", core.layout != nullptr && core.layout->overlaps},
             {"largest", core.largest ? json(core.largest->metric.name) : json()},
             {"rates", json_of(core.rates)},
             {"advice", or_null(core.advice)},
             {"command", or_null(core.advice.empty() ? "" : sampling_command(seen, core))},
             {"cannot_tell", or_null(core.cannot_tell)},
             {"metrics", json_of(core.metrics)}});
    }
    return json_text(
        {{"subject", seen.subject}, {"cores", list}, {"notes", notes_on(seen, cores)}});
}

} // namespace chainpmu::cli::why
