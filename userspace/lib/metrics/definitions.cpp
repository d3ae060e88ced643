// SPDX-License-Identifier: MIT
#include "definitions.hpp"

#include "catalogue/files.hpp"
#include "catalogue/table_entry.hpp"
#include "our_metrics.hpp"
#include "resolve/generic.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <set>

namespace chainpmu::detail::metrics {
namespace fs = std::filesystem;
namespace {

constexpr file_format metric_format{"chainpmu-metrics", 1};
constexpr std::size_t longest_metric_name = 200;

std::vector<std::string> items_of(const std::string& list)
{
    std::vector<std::string> items = split(list, ';');
    for (std::string& item : items) {
        item = trim(item);
    }
    std::erase(items, "");
    return items;
}

// An entry's own fields override those that it starts from.
definition completed(definition metric, const table_entry& entry)
{
    for (const auto& [key, member] :
         {std::pair{"MetricName", &metric.name}, std::pair{"MetricExpr", &metric.expression},
          std::pair{"BriefDescription", &metric.description},
          std::pair{"PublicDescription", &metric.details}}) {
        if (std::string given = entry.text(key); !given.empty()) {
            *member = std::move(given);
        }
    }
    if (const std::string groups = entry.text("MetricGroup"); !groups.empty()) {
        metric.groups = items_of(groups);
    }
    if (const std::string text = entry.text("ScaleUnit"); !text.empty()) {
        const std::string_view unit = text;
        const auto [end, error] = std::from_chars(unit.begin(), unit.end(), metric.scale);
        if (error != std::errc{} || !std::isfinite(metric.scale) ||
            std::string_view(end, unit.end()).starts_with(',')) {
            entry.refuse("ScaleUnit " + in_quotes(unit) +
                         " must start with a factor; write it as 100% or 0.5MPKI");
        }
        metric.unit = trim({end, unit.end()});
    }
    metric.place = entry.place();
    return metric;
}

void parse_or_refuse(definition& metric, const table_entry& entry)
{
    if (metric.name.empty() || metric.expression.empty()) {
        entry.refuse("a metric needs a MetricName and a MetricExpr; add what it lacks");
    }
    if (metric.name.size() > longest_metric_name) {
        entry.refuse("a name may have at most " + std::to_string(longest_metric_name) +
                     " bytes; shorten it");
    }
    try {
        metric.parsed = parse_formula(metric.expression);
    } catch (const formula_error& error) {
        entry.refuse(std::string("MetricExpr: ") + error.what());
    }
}

class definition_reader {
public:
    explicit definition_reader(const core& core) : core_(core) {}

    // A file's first entry may say what holds for all of its metrics.
    void read(const std::string& text, const fs::path& file)
    {
        std::string cpus;
        bool needs_events = false;
        std::set<std::string> names;
        definition blank{.source = file.filename()};

        for_each_entry(text, file, other_json::refuse, [&](const auto& entry) {
            if (!entry.text("Format").empty()) {
                entry.check_format(metric_format);
                cpus = entry.text("Cpus");
                needs_events = fold(entry.text("OnlyWithItsEvents")) == "true";
                blank.is_unchecked = fold(entry.text("CheckedOnSilicon")) == "false";
                if (!entry.text("CannotTell").empty() && covers(cpus, entry)) {
                    found.cannot_tell = entry.text("CannotTell");
                }
                return;
            }
            // Neither an event, as in a copy of one of perf's files, nor a nameless ratio is a
            // metric.
            if (!entry.text("EventName").empty() ||
                (entry.text("MetricName").empty() && !entry.text("StatUnit").empty())) {
                return;
            }

            definition metric = completed(standard_for(entry).value_or(blank), entry);
            metric.source = blank.source;
            parse_or_refuse(metric, entry);
            if (!covers(entry.text("Cpus").empty() ? cpus : entry.text("Cpus"), entry) ||
                (needs_events && !has_all_of(metric.parsed))) {
                return;
            }
            if (!names.insert(fold(metric.name)).second && !needs_events) {
                entry.refuse("an earlier entry has this name; rename one of them");
            }
            add(std::move(metric), entry);
        });
    }

    void read_files(const fs::path& path)
    {
        std::error_code missing;
        for (const fs::path& file :
             fs::is_directory(path, missing) ? json_files(path) : std::vector{path}) {
            read(read_table_file(file), file);
        }
    }

    void read_vendors_table()
    {
        const fs::path folder = event_tables() / "arm64" / core_.events.table();
        std::error_code missing;
        if (core_.events.table().empty() || !fs::is_directory(folder, missing)) {
            return;
        }
        for (const fs::path& file : json_files(folder)) {
            for_each_entry(read_table_file(file), file, other_json::refuse, [&](const auto& entry) {
                definition metric = completed(standard_for(entry).value_or(definition{}), entry);
                if (metric.name.empty() || !entry.text("Unit").empty()) {
                    return;
                }
                metric.source = core_.events.table();
                parse_or_refuse(metric, entry);
                add(std::move(metric), entry);
            });
        }
    }

    definitions found;

private:
    // "arm64" stands for every core of that architecture, and nothing for any processor.
    [[nodiscard]] bool covers(const std::string& cpus, const table_entry& entry) const
    {
        bool is_covered = cpus.empty();
        for (const std::string& cpu : items_of(cpus)) {
            const std::optional<cpu_model> model = cpu_model::parse(cpu);
            if (!model && fold(cpu) != "arm64") {
                entry.refuse(
                    "Cpus has " + in_quotes(cpu) +
                    "; write names or MIDRs between semicolons, as in Cortex-A53;0x410fd080");
            }
            is_covered |= model ? core_.model.is_a(*model) : core_.model.is_arm();
        }
        return is_covered;
    }

    [[nodiscard]] bool has_all_of(const formula& steps) const
    {
        return std::all_of(steps.begin(), steps.end(), [&](const step& each) {
            if (each.what != operation::name) {
                return each.what != operation::slots || core_.slots != 0;
            }
            try {
                return fold(each.name) == duration_name ||
                       found.by_name.contains(fold(each.name)) ||
                       core_.has(core_.name_of(parse_event(each.name)));
            } catch (const mistake&) {
                // Binding the formula will say what is misspelt, and where.
                return true;
            }
        });
    }

    std::optional<definition> standard_for(const table_entry& referrer)
    {
        const std::string name = fold(referrer.text("ArchStdEvent"));
        const fs::path folder = event_tables() / "arm64";
        if (std::error_code missing;
            !name.empty() && !has_read_standard_ && fs::is_directory(folder, missing)) {
            has_read_standard_ = true;
            for (const fs::path& file : json_files(folder)) {
                for_each_entry(read_table_file(file), file, other_json::ignore, [&](auto& entry) {
                    if (const std::string key = fold(entry.text("MetricName")); !key.empty()) {
                        standard_.emplace(key, completed({}, entry));
                    }
                });
            }
        }
        return standard_.contains(name) ? std::optional(standard_.at(name)) : std::nullopt;
    }

    void add(definition metric, const table_entry& entry)
    {
        const std::string key = fold(metric.name);
        found.by_name.insert_or_assign(key, std::move(metric));
        if (found.by_name.size() > most_metrics) {
            entry.refuse("a core may have at most " + std::to_string(most_metrics) +
                             " metrics; remove some",
                         EFBIG);
        }
    }

    const core& core_;
    std::map<std::string, definition> standard_;
    bool has_read_standard_ = false;
};

} // namespace

definitions read_definitions(const core& core, const std::vector<fs::path>& own_files)
{
    definition_reader reader(core);
    if (core.model.is_arm()) {
        for (const auto& [name, text] : our_metrics) {
            reader.read(text, name);
        }
        reader.read_vendors_table();
    }

    const char* listed = secure_getenv("CHAINPMU_METRICS");
    for (const std::string& path : split(listed != nullptr ? listed : "", ':')) {
        if (!path.empty()) {
            reader.read_files(path);
        }
    }
    for (const fs::path& path : own_files) {
        reader.read_files(path);
    }
    return std::move(reader.found);
}

const std::vector<simple_ratio>& simple_ratios()
{
    static const std::vector<simple_ratio> all = [] {
        std::vector<simple_ratio> found;
        for (const auto& [name, text] : our_metrics) {
            for_each_entry(text, name, other_json::refuse, [&](const table_entry& entry) {
                if (const std::string unit = entry.text("StatUnit"); !unit.empty()) {
                    const definition ratio = completed({}, entry);
                    const formula steps = parse_formula(ratio.expression);
                    if (steps.size() != 3 || steps.back().what != operation::divide) {
                        entry.refuse("a StatUnit needs a MetricExpr of the form A / B");
                    }
                    found.push_back(
                        {plain_name(steps[0].name), plain_name(steps[1].name), ratio.scale, unit});
                }
            });
        }
        return found;
    }();
    return all;
}

} // namespace chainpmu::detail::metrics
