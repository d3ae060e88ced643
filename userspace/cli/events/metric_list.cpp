// SPDX-License-Identifier: MIT
#include "metric_list.hpp"

#include "frame/json.hpp"
#include "frame/table.hpp"
#include "measure/options.hpp"
#include "metrics/metric_table.hpp"
#include "selection.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace chainpmu::cli::events {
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
            {"cpu", from.core().model.full_id()},
            {"groups", each.groups},
            {"description", each.description},
            {"details", each.details},
            {"formula", each.expression},
            {"scale", each.scale},
            {"unit", each.unit},
            {"events", each.events},
            {"source", each.source},
            {"unchecked", each.is_unchecked},
            {"unavailable", or_null(each.obstacle)}};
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
    std::string text = "Metrics of " + from.core().model.full_id() +
                       (list.empty() ? "" : " (" + printable(list) + ')') + ":\n\n";
    if (!in_full && some.size() > 1) {
        return text + metrics_in_brief(some) + '\n';
    }
    for (const metric& each : some) {
        text += metric_in_full(each);
    }
    return text;
}

struct metrics_arguments : arguments {
    option pattern = add("PATTERN", "", "A metric, a group, or a part of their names");
    option verbose = add_flag("-v,--verbose", "Show each formula and its reasoning");
    option cpu = cpu_option(this);
    option tables = measure::tables_option(this);
    option metric_files = measure::metrics_file_option(this);
    option json = json_flag(this);
    option csv = csv_flag(this, json);
};

int list_metrics(const metrics_arguments& given)
{
    measure::choose_tables(given.tables);
    const std::optional<std::string> cpu = given.cpu.text();
    if (cpu) {
        measure::catalogue_of(*cpu);
    }
    const std::vector<metric_table> tables =
        cpu ? std::vector{metric_table(detail::metrics::core::named(*cpu),
                                       measure::metric_files(given.metric_files))}
            : metric_table::of_this_machine(measure::metric_files(given.metric_files));
    const std::string pattern = given.pattern.text().value_or("");

    json objects = json::array();
    table rows({{"name"}, {"cpu"}, {"groups"}, {"unit"}, {"formula"}, {"source"}, {"description"}});
    std::string text;
    for (const metric_table& from : tables) {
        const std::vector<metric> some = metrics_matching(from, pattern);
        text += some.empty() ? "" : metrics_of_core(from, some, given.verbose.is_given());
        for (const metric& each : some) {
            objects.push_back(json_of_metric(each, from));
            rows.add({each.name, from.core().model.full_id(), join(each.groups, ";"), each.unit,
                      each.expression, each.source, each.description});
        }
    }
    if (rows.empty() && !pattern.empty()) {
        // Throws, with the nearest names.
        detail::metrics::choose_metrics(tables, {pattern});
    }
    if (rows.empty()) {
        throw std::runtime_error("there are no metrics for " +
                                 tables.front().core().model.full_id() +
                                 ": name an Arm core with --cpu, or give --metrics-file");
    }
    print(given.json.is_given()  ? json_text({{"metrics", objects}})
          : given.csv.is_given() ? rows.csv()
                                 : text);
    return exit_success;
}

} // namespace

command metrics_command()
{
    return {.name = "metrics",
            .summary = "List the ratios that 'stat -M' and 'why' can work out",
            .examples = {{"chainpmu events metrics", "those of this machine's cores"},
                         {"chainpmu events metrics --cpu 0x410fd034 -v Stalls",
                          "how a Cortex-A53's stalls are worked out"}},
            .run = list_metrics};
}

} // namespace chainpmu::cli::events
