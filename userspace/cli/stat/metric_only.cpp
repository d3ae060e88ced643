// SPDX-License-Identifier: MIT
#include "metric_only.hpp"

#include "frame/table.hpp"
#include "measure/metric_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <utility>

namespace chainpmu::cli::stat {
namespace {

// As in perf, a rate is no metric.
bool is_shown_ratio(const summary& all, const row& each)
{
    return all.metrics.empty() && each.ratio && !each.ratio->unit.ends_with("/sec");
}

// The metrics of -M, or without those the events' ratios.
class metric_grid {
public:
    explicit metric_grid(const summary& all)
    {
        for (const metric_row& each : all.metrics) {
            add(each.part, trim(short_unit(each.unit) + ' ' + each.name), each.value);
        }

        std::map<std::string, std::set<std::string>> events_of_unit;
        for (const row& each : all.rows) {
            if (is_shown_ratio(all, each)) {
                events_of_unit[each.ratio->unit].insert(each.event.label);
            }
        }
        for (const row& each : all.rows) {
            if (is_shown_ratio(all, each)) {
                const std::string& unit = each.ratio->unit;
                add(each.part,
                    events_of_unit[unit].size() > 1 ? unit + " (" + each.event.label + ')' : unit,
                    each.ratio->value);
            }
        }
    }

    [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }

    // One for each heading.
    [[nodiscard]] std::vector<std::string> cells_of(const part_name& part, const char* absent) const
    {
        std::vector<std::string> cells;
        for (const std::string& heading : headings_) {
            const auto found = values_.find({part, heading});
            cells.push_back(found == values_.end() ? absent : fmt::format("{:.3f}", found->second));
        }
        return cells;
    }

private:
    void add(const part_name& part, const std::string& heading, std::optional<double> value)
    {
        if (std::find(headings_.begin(), headings_.end(), heading) == headings_.end()) {
            headings_.push_back(heading);
        }
        if (value) {
            values_[{part, heading}] = *value;
        }
    }

    std::vector<std::string> headings_;
    std::map<std::pair<part_name, std::string>, double> values_;
};

} // namespace

std::string metric_only::as_text(const summary& all, const context& context, std::FILE* stream)
{
    const metric_grid grid(all);
    std::vector<table::column> columns{{""}};
    for (const std::string& heading : grid.headings()) {
        // Wide enough that the columns of one interval line up with the next one's.
        columns.push_back({fmt::format("{:>12}", heading), align::right});
    }

    table lines(columns);
    for (const part_name& part : parts_in(all)) {
        const std::vector<std::string> texts = grid.cells_of(part, "<absent>");
        std::vector<table::cell> cells(texts.begin(), texts.end());
        cells.emplace(cells.begin(),
                      (context.time ? fmt::format("{:10.3f} ", *context.time) : "") + part.title);
        lines.add(std::move(cells));
    }

    const std::string text = lines.text(stream);
    const bool is_repeated = std::exchange(headings_, grid.headings()) == grid.headings();
    return is_repeated && context.time && !headings_.empty() ? text.substr(text.find('\n') + 1)
                                                             : text;
}

std::string metric_only::as_separated(const summary& all, const context& context,
                                      const std::string& separator)
{
    const metric_grid grid(all);
    const auto line_of = [&](std::vector<std::string> fields,
                             const std::vector<std::string>& more) {
        fields.insert(fields.end(), more.begin(), more.end());
        return csv_line(fields, separator);
    };

    std::string text;
    for (const part_name& part : parts_in(all)) {
        if (std::exchange(headings_, grid.headings()) != grid.headings()) {
            std::vector<std::string> keys(time_of(context).empty() ? 0 : 1, "time");
            const json labels = labels_of(part);
            for (const auto& label : labels.items()) {
                keys.push_back(label.key());
            }
            text += line_of(keys, grid.headings());
        }
        text += line_of(leading_fields(part, context), grid.cells_of(part, ""));
    }
    return text + separated_notes(context, {}, separator);
}

std::string metric_only::as_json(const summary& all, const context& context)
{
    const metric_grid grid(all);
    std::string text;
    for (const part_name& part : parts_in(all)) {
        json line = context.time ? json{{"interval", *context.time}} : json::object();
        line.update(labels_of(part));
        const std::vector<std::string> cells = grid.cells_of(part, "none");
        for (std::size_t index = 0; index < cells.size(); ++index) {
            line[grid.headings()[index]] = cells[index];
        }
        if (!context.notes.empty()) {
            line["note"] = join(texts_of(context.notes), "; ");
        }
        text += json_line(line);
    }
    return text;
}

void add_metric_notes(const summary& all, std::vector<note>& notes)
{
    for (const metric_row& each : all.metrics) {
        if (!each.note.empty()) {
            add_once(notes, {note::kind::caveat, each.name + ": " + each.note});
        }
    }
    if (std::any_of(all.rows.begin(), all.rows.end(), [](const row& each) {
            return each.status == status::counted && each.enabled_ns > 0 &&
                   each.coverage_percent < 100;
        })) {
        add_once(notes, {note::kind::caveat, "the events took turns, so these are estimates"});
    }
    if (metric_grid(all).headings().empty()) {
        add_once(notes, {note::kind::general, "no ratio could be worked out from these events: "
                                              "leave out --metric-only to see their counts"});
    }
}

} // namespace chainpmu::cli::stat
