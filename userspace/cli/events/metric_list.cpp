// SPDX-License-Identifier: MIT
#include "metric_list.hpp"

#include "frame/json.hpp"
#include "frame/table.hpp"
#include "metrics/metric_table.hpp"
#include "selection.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace chainpmu::cli {
namespace {

using detail::metrics::metric;
using detail::metrics::metric_table;

std::vector<metric> metrics_matching(const metric_table& from, const std::string& pattern)
{
    std::vector<metric> found = from.named(pattern);
    if (found.empty()) {
        found = from.all();
        std::erase_if(found, [&](const metric& each) {
            return fold(each.name + ';' + join(each.groups, ";")).find(fold(pattern)) ==
                   std::string::npos;
        });
    }
    return found;
}

json json_of_metric(const metric& each, const metric_table& from)
{
    return {{"name", each.name},
            {"cpu", from.core().full_id()},
            {"groups", each.groups},
            {"description", each.description},
            {"details", each.details},
            {"formula", each.expression},
            {"scale", each.scale},
            {"unit", each.unit},
            {"events", each.events},
            {"source", each.source},
            {"unchecked", each.is_unchecked},
            {"unavailable", each.obstacle.empty() ? json() : json(each.obstacle)}};
}

std::string metric_in_full(const metric& each)
{
    std::string text = paint(printable(each.name), style::bold) + '\n';
    for (const auto& [heading, content] : std::vector<std::pair<std::string, std::string>>{
             {"meaning", each.description},
             {"formula", each.expression},
             {"scaled by", each.scale == 1 ? "" : fmt::format("{}", each.scale)},
             {"unit", each.unit},
             {"reasoning", each.details},
             {"events", join(each.events, ", ")},
             {"groups", join(each.groups, ", ")},
             {"source", each.source + (each.is_unchecked ? ", not yet checked on silicon" : "")},
             {"absent", each.obstacle}}) {
        text += content.empty() ? "" : wrapped(fmt::format("  {:11}", heading), content);
    }
    return text + '\n';
}

std::string metrics_in_brief(const std::vector<metric>& some)
{
    table rows({{"metric"}, {"groups"}, {"meaning"}});
    bool has_unchecked = false;
    for (const metric& each : some) {
        has_unchecked |= each.is_unchecked;
        // Arm's descriptions start alike, and go on for lines.
        std::string meaning = each.description.substr(0, each.description.find_first_of('\n'));
        meaning = meaning.substr(0, meaning.find(". "));
        rows.add({each.name + (each.is_unchecked ? " *" : ""), join(each.groups, ","),
                  each.obstacle.empty() ? table::cell(meaning)
                                        : table::cell("absent: " + each.obstacle, style::dim)});
    }
    return rows.text() + (has_unchecked ? "\n* not yet checked on silicon\n" : "");
}

std::string metrics_of_core(const metric_table& from, const std::vector<metric>& some, bool in_full)
{
    const std::string& list = from.core().events.table();
    std::string text = "Metrics of " + from.core().full_id() +
                       (list.empty() ? "" : " (" + printable(list) + ')') + ":\n\n";
    if (!in_full && some.size() > 1) {
        return text + metrics_in_brief(some) + '\n';
    }
    for (const metric& each : some) {
        text += metric_in_full(each);
    }
    return text;
}

} // namespace

option metrics_file_option()
{
    return {.names = "--metrics-file",
            .value = "FILE",
            .help = "Further metrics, in perf's JSON: a file, or a folder of them",
            .repeats = true};
}

std::vector<std::filesystem::path> metric_files(const arguments& given)
{
    return {given.all("--metrics-file").begin(), given.all("--metrics-file").end()};
}

int list_metrics(const arguments& given)
{
    choose_tables(given);
    const std::optional<std::string> cpu = given.text("--cpu");
    if (cpu) {
        catalogue_of(*cpu);
    }
    const std::vector<metric_table> tables =
        cpu ? std::vector{metric_table(detail::metrics::core::named(*cpu), metric_files(given))}
            : metric_table::of_this_machine(metric_files(given));
    const std::string pattern = given.text("PATTERN").value_or("");

    json objects = json::array();
    table rows({{"name"}, {"cpu"}, {"groups"}, {"unit"}, {"formula"}, {"source"}, {"description"}});
    std::string text;
    for (const metric_table& from : tables) {
        const std::vector<metric> some = metrics_matching(from, pattern);
        text += some.empty() ? "" : metrics_of_core(from, some, given.has("--verbose"));
        for (const metric& each : some) {
            objects.push_back(json_of_metric(each, from));
            rows.add({each.name, from.core().full_id(), join(each.groups, ";"), each.unit,
                      each.expression, each.source, each.description});
        }
    }
    if (rows.empty() && !pattern.empty()) {
        // Throws, with the nearest names.
        detail::metrics::choose_metrics(tables, {pattern});
    }
    if (rows.empty()) {
        throw std::runtime_error("there are no metrics for " + tables.front().core().full_id() +
                                 ": name an Arm core with --cpu, or give --metrics-file");
    }
    print(given.has("--json")  ? json_text({{"metrics", objects}})
          : given.has("--csv") ? rows.csv()
                               : text);
    return exit_success;
}

} // namespace chainpmu::cli
