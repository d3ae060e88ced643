// SPDX-License-Identifier: MIT
#include "support/columns.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

#include <chainpmu/profile.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ostream>

namespace chainpmu {
namespace {

using row = std::vector<std::string>;

std::string cell(const std::optional<std::uint64_t>& value, const char* missing = "-")
{
    return value ? std::to_string(*value) : missing;
}

row heading()
{
    return {"region", "event", "thread", "passes", "minimum", "median", "maximum", "total"};
}

row make_row(const std::string& name, pid_t thread, std::uint64_t all_passes,
             const statistics& event)
{
    std::string passes = std::to_string(all_passes);
    if (event.passes != all_passes) {
        passes = std::to_string(event.passes) + " of " + passes;
    }
    return {name,
            printable(event.event),
            thread == all_threads ? "all"
            : thread == 0         ? "finished"
                                  : std::to_string(thread),
            passes,
            cell(event.minimum),
            cell(event.median),
            cell(event.maximum),
            event.passes == 0 ? "-" : std::to_string(event.total)};
}

void print_aligned(std::ostream& out, const std::vector<row>& rows)
{
    std::vector<align> columns{align::left, align::left};
    columns.resize(rows.front().size(), align::right);

    std::vector<std::vector<sized_text>> lines;
    for (const row& cells : rows) {
        lines.emplace_back();
        for (const std::string& text : cells) {
            lines.back().push_back({text, text.size()});
        }
    }
    out << in_columns(lines, columns);
}

void write_text(std::ostream& out, const std::vector<path_report>& paths)
{
    std::vector<row> rows{heading()};
    rows.front().emplace_back("self");
    for (const path_report& region : paths) {
        for (std::size_t index = 0; index < region.events.size(); ++index) {
            const statistics& event = region.events[index];
            rows.push_back(
                make_row(printable(join(region.path, "/")), region.thread, region.passes, event));
            rows.back().push_back(event.passes == 0 ? "-" : std::to_string(region.self.at(index)));
        }
    }
    print_aligned(out, rows);
}

void write_csv(std::ostream& out, const std::vector<path_report>& paths)
{
    out << "path,event,thread,passes,counted_passes,minimum,median,maximum,total,self\n";
    for (const path_report& region : paths) {
        for (std::size_t index = 0; index < region.events.size(); ++index) {
            const statistics& event = region.events[index];
            const bool counted = event.passes > 0;
            out << csv_line({join(region.path, "/"), event.event, std::to_string(region.thread),
                             std::to_string(region.passes), std::to_string(event.passes),
                             cell(event.minimum, ""), cell(event.median, ""),
                             cell(event.maximum, ""), counted ? std::to_string(event.total) : "",
                             counted ? std::to_string(region.self.at(index)) : ""});
        }
    }
}

void write_json(std::ostream& out, const std::vector<path_report>& paths)
{
    using json = nlohmann::ordered_json;

    json regions = json::array();
    for (const path_report& region : paths) {
        json events = json::array();
        for (std::size_t index = 0; index < region.events.size(); ++index) {
            const statistics& event = region.events[index];
            const auto if_counted = [&](std::uint64_t value) {
                return event.passes > 0 ? json(value) : json();
            };
            events.push_back({{"event", event.event},
                              {"counted_passes", event.passes},
                              {"minimum", if_counted(event.minimum.value_or(0))},
                              {"median", if_counted(event.median.value_or(0))},
                              {"maximum", if_counted(event.maximum.value_or(0))},
                              {"total", if_counted(event.total)},
                              {"self", if_counted(region.self.at(index))}});
        }
        regions.push_back({{"path", region.path},
                           {"thread", region.thread},
                           {"passes", region.passes},
                           {"events", events}});
    }
    out << json{{"regions", regions}}.dump(2, ' ', true, json::error_handler_t::replace) << '\n';
}

} // namespace

std::ostream& operator<<(std::ostream& out, const std::vector<region_report>& regions)
{
    std::vector<row> rows{heading()};
    for (const region_report& region : regions) {
        for (const statistics& event : region.events) {
            rows.push_back(make_row(printable(region.name), region.thread, region.passes, event));
        }
    }
    print_aligned(out, rows);
    return out;
}

void write_report(std::ostream& out, const std::vector<path_report>& paths, report_format format)
{
    switch (format) {
    case report_format::json:
        write_json(out, paths);
        break;
    case report_format::csv:
        write_csv(out, paths);
        break;
    default:
        write_text(out, paths);
    }
}

} // namespace chainpmu
