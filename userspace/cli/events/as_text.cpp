// SPDX-License-Identifier: MIT
#include "report.hpp"

#include "frame/table.hpp"
#include "support/sysfs.hpp"

namespace chainpmu::cli::events {
namespace {

using row = std::vector<table::cell>;
constexpr align right = align::right;

std::string cpu_of(const model_event& event)
{
    return event.model != nullptr ? event.model->cpu() : "";
}

// "0x410fd030 (arm/cortex-a53), CPUs 0-3".
std::string title_of(const catalogue& model)
{
    return model.cpu() + " (" + (model.table().empty() ? "no table" : model.table()) + ')' +
           (model.cpus().empty() ? ""
                                 : ", " + name_cpus({model.cpus().begin(), model.cpus().end()}));
}

std::string advertised_of(const catalogue_entry& entry)
{
    if (!entry.advertised) {
        return "";
    }
    return *entry.advertised ? "yes" : "no";
}

table::cell origin_of(const catalogue_entry& entry)
{
    if (entry.origin == event_origin::sibling) {
        return {"sibling " + entry.table, style::warning};
    }
    return std::string(to_string(entry.origin));
}

table::cell result_of(const catalogue_entry& entry)
{
    constexpr std::array styles{style::plain, style::good, style::dim, style::bad};
    return {entry.probed == probe_result::not_probed ? "" : std::string(to_string(entry.probed)),
            styles.at(static_cast<std::size_t>(entry.probed))};
}

std::string explain_origin(const catalogue_entry& entry)
{
    switch (entry.origin) {
    case event_origin::table:
        return "this model's list, " + entry.table;
    case event_origin::architected:
        return "the Arm architecture; a core need not have it";
    case event_origin::sibling:
        return "sibling: only the list of " + entry.table +
               " has it; 'chainpmu events probe' shows whether it counts";
    case event_origin::number:
        return "no list has this number";
    case event_origin::generic:
        return "one of perf's generic events";
    default:
        return "a software event, which the kernel counts";
    }
}

// Leaves out the columns that are empty in every row.
std::string without_empty_columns(const std::vector<table::column>& columns,
                                  const std::vector<row>& rows)
{
    std::vector<bool> used(columns.size());
    for (const row& cells : rows) {
        for (std::size_t index = 0; index < cells.size(); ++index) {
            used[index] = used[index] || !cells[index].text.empty();
        }
    }
    const auto kept = [&](auto all) {
        decltype(all) some;
        for (std::size_t index = 0; index < all.size(); ++index) {
            if (used[index]) {
                some.push_back(std::move(all[index]));
            }
        }
        return some;
    };

    table table(kept(columns));
    for (const row& cells : rows) {
        table.add(kept(cells));
    }
    return table.text();
}

// A titled table for each model, and one for perf's own names.
std::string by_model(const selection& from, const event_rows& events,
                     const std::vector<table::column>& columns,
                     const std::function<row(const catalogue_entry&)>& cells_of)
{
    std::vector<std::string> sections;
    for (std::size_t index = 0; index <= from.models.size(); ++index) {
        const catalogue* model = index < from.models.size() ? &from.models[index] : nullptr;
        std::vector<row> rows;
        for (const model_event& event : events) {
            if (event.model == model) {
                rows.push_back(cells_of(event.entry));
            }
        }
        if (!rows.empty()) {
            const std::string title = model != nullptr ? title_of(*model) : "perf's own names";
            sections.push_back(paint(printable(title), style::bold) + '\n' +
                               without_empty_columns(columns, rows));
        }
    }
    return join(sections, "\n");
}

std::string count_of(const catalogue_entry& entry, const std::string& workload, bool grouped)
{
    const auto count = entry.probe_counts.find(workload);
    if (count == entry.probe_counts.end()) {
        return "";
    }
    return grouped ? with_commas(count->second) : std::to_string(count->second);
}

// The columns that every CSV of events starts with, and then `more`.
std::string events_as_csv(const event_rows& events, const std::vector<std::string>& more,
                          const std::function<std::vector<std::string>(const model_event&)>& fields)
{
    const auto line = [](std::vector<std::string> first, const std::vector<std::string>& rest) {
        first.insert(first.end(), rest.begin(), rest.end());
        return csv_line(first);
    };

    std::string text = line(
        {"name", "cpu", "config", "perf", "origin", "table", "listed_as", "advertised", "probed"},
        more);
    for (const model_event& event : events) {
        const catalogue_entry& entry = event.entry;
        text += line({entry.name, cpu_of(event), hex(entry.config), entry.perf,
                      std::string(to_string(entry.origin)), entry.table, entry.listed_as,
                      advertised_of(entry), result_of(entry).text},
                     fields(event));
    }
    return text;
}

std::string or_blank(const std::optional<std::uint64_t>& config, const char* blank)
{
    return config ? hex(*config) : blank;
}

} // namespace

std::string list_as_text(const selection& from, const event_rows& events)
{
    return by_model(
        from, events,
        {{"EVENT"}, {"CONFIG", right}, {"ORIGIN"}, {"ADVERTISED"}, {"PROBED"}, {"DESCRIPTION"}},
        [](const catalogue_entry& entry) -> row {
            const std::string clash =
                entry.listed_as.empty() ? "" : "(this number is " + entry.listed_as + " here)";
            const char* gap = clash.empty() || entry.description.empty() ? "" : " ";
            return {entry.name,           hex(entry.config), origin_of(entry),
                    advertised_of(entry), result_of(entry),  clash + gap + entry.description};
        });
}

std::string list_as_csv(const event_rows& events)
{
    return events_as_csv(events, {"description"}, [](const model_event& event) {
        return std::vector{event.entry.description};
    });
}

std::string show_as_text(const selection& from, const event_rows& events)
{
    std::vector<std::string> sections;
    for (const model_event& event : events) {
        const catalogue_entry& entry = event.entry;
        std::vector<std::string> counts;
        counts.reserve(entry.probe_counts.size());
        for (const auto& [workload, count] : entry.probe_counts) {
            counts.push_back(workload + ' ' + with_commas(count));
        }

        table facts({{""}, {""}});
        for (const row& fact :
             std::vector<row>{{"name", {entry.name, style::bold}},
                              {"description", entry.description},
                              {"details", entry.details},
                              {"cpu", event.model != nullptr ? title_of(*event.model) : ""},
                              {"config", hex(entry.config)},
                              {"perf", entry.perf},
                              {"origin", {explain_origin(entry), origin_of(entry).style}},
                              {"listed as", {entry.listed_as, style::warning}},
                              {"advertised", advertised_of(entry)},
                              {"probed", result_of(entry)},
                              {"counts", join(counts, "; ")}}) {
            if (!fact[1].text.empty()) {
                facts.add(fact);
            }
        }
        sections.push_back(facts.text());
    }

    for (const catalogue& model : from.models) {
        if (events.front().model != nullptr &&
            std::none_of(events.begin(), events.end(),
                         [&](const model_event& event) { return event.model == &model; })) {
            sections.push_back("Not listed for " + printable(title_of(model)) + ".\n");
        }
    }
    return join(sections, "\n");
}

std::string diff_as_text(const comparison& lists)
{
    std::map<std::string, std::size_t> totals;
    std::vector<row> rows;
    for (const difference& each : lists.differences) {
        std::vector<std::string> notes;
        if (each.first && each.second) {
            notes.emplace_back("renumbered");
        }
        if (!each.listed_as.empty()) {
            notes.push_back("the other list calls this number " + each.listed_as);
        }
        if (each.architected) {
            notes.emplace_back("architected");
        }
        const bool misleads = (each.first && each.second) || !each.listed_as.empty();
        rows.push_back({each.name,
                        or_blank(each.first, "-"),
                        or_blank(each.second, "-"),
                        {join(notes, "; "), misleads ? style::warning : style::dim}});
        ++totals[each.kind()];
    }

    const std::string first = printable(title_of(lists.first));
    const std::string second = printable(title_of(lists.second));
    if (rows.empty()) {
        return fmt::format("{} and {} agree on all {} events.\n", first, second, lists.agreed);
    }
    return without_empty_columns(
               {{"EVENT"}, {lists.first.cpu(), right}, {lists.second.cpu(), right}, {"NOTE"}},
               rows) +
           fmt::format("\n{} only in {}\n{} only in {}\n{} renumbered, and {} the same\n"
                       "An event that a list lacks may still count: see 'chainpmu events probe'.\n",
                       totals["only_first"], first, totals["only_second"], second,
                       totals["renumbered"], lists.agreed);
}

std::string diff_as_csv(const comparison& lists)
{
    std::string text = csv_line({"name", "kind", "first", "second", "listed_as", "architected"});
    for (const difference& each : lists.differences) {
        text +=
            csv_line({each.name, each.kind(), or_blank(each.first, ""), or_blank(each.second, ""),
                      each.listed_as, each.architected ? "yes" : "no"});
    }
    return text;
}

std::string probe_as_text(const selection& from, const event_rows& events,
                          const std::vector<std::string>& workloads)
{
    std::vector<table::column> columns{
        {"EVENT"}, {"CONFIG", right}, {"ORIGIN"}, {"ADVERTISED"}, {"RESULT"}};
    for (const std::string& workload : workloads) {
        columns.push_back({workload, right});
    }

    std::string text = by_model(from, events, columns, [&](const catalogue_entry& entry) {
        row cells{entry.name, hex(entry.config), origin_of(entry), advertised_of(entry),
                  result_of(entry)};
        for (const std::string& workload : workloads) {
            cells.emplace_back(count_of(entry, workload, true));
        }
        return cells;
    });

    const std::ptrdiff_t silent = total_of(events, probe_result::silent);
    text += fmt::format("\n{} counting, {} silent, {} refused\n",
                        total_of(events, probe_result::counting), silent,
                        total_of(events, probe_result::refused));
    return silent == 0 ? text
                       : text + "A silent event read 0 here. It may count under other code.\n";
}

std::string probe_as_csv(const event_rows& events, const std::vector<std::string>& workloads)
{
    return events_as_csv(events, workloads, [&](const model_event& event) {
        std::vector<std::string> counts(workloads.size());
        std::transform(
            workloads.begin(), workloads.end(), counts.begin(),
            [&](const std::string& workload) { return count_of(event.entry, workload, false); });
        return counts;
    });
}

} // namespace chainpmu::cli::events
