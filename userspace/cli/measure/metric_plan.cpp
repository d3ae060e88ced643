// SPDX-License-Identifier: MIT
#include "metric_plan.hpp"

#include "counting/capacity.hpp"
#include "metrics/planning.hpp"

#include <algorithm>

namespace chainpmu::cli::measure {
namespace {

std::vector<detail::event_group> groups_for(const std::vector<metrics::metric>& chosen,
                                            std::size_t counters)
{
    std::vector<detail::event_group> groups;
    for (const metrics::event_names& names : metrics::plan_groups(chosen, counters)) {
        // Weak, so that a formula that is too large for this PMU still gets an estimate.
        detail::event_group& group = groups.emplace_back(detail::event_group{{}, true});
        for (const std::string& name : names) {
            group.events.push_back(detail::parse_event(name));
        }
    }
    // A part is reported, and timed, even if none of its metrics can be had.
    if (groups.empty()) {
        groups.push_back({{detail::parse_event("task-clock")}});
    }
    return groups;
}

void add_run(measurement& all, measurement next, std::size_t earlier_runs)
{
    all.readings.insert(all.readings.end(), next.readings.begin(), next.readings.end());
    all.elapsed_seconds +=
        (next.elapsed_seconds - all.elapsed_seconds) / static_cast<double>(earlier_runs + 1);
}

} // namespace

metric_plan::metric_plan(std::vector<metrics::metric_table> tables,
                         std::vector<std::vector<metrics::metric>> chosen,
                         std::vector<detail::event_group> others)
    : tables_(std::move(tables)), chosen_(std::move(chosen)), others_(std::move(others))
{
    const std::size_t counters = detail::free_counters();
    for (const std::vector<metrics::metric>& some : chosen_) {
        groups_.push_back(groups_for(some, counters));
    }
}

std::size_t metric_plan::type_of(const part_name& part) const
{
    for (std::size_t type = 0; type < tables_.size(); ++type) {
        if (tables_[type].core().model.id == part.core_type) {
            return type;
        }
    }
    return 0;
}

measurement metric_plan::count(runner& runner, bool rerun) const
{
    // The other events get the first run.
    const std::size_t first_run = others_.empty() ? 0 : 1;
    std::size_t runs = 1;
    for (const std::vector<detail::event_group>& groups : groups_) {
        runs = rerun ? std::max(runs, first_run + groups.size()) : 1;
    }

    // Every run must do the same work, so each reads a file on standard input from the same place.
    const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    measurement all;
    for (std::size_t run = 0; run < runs; ++run) {
        lseek(STDIN_FILENO, input_start, SEEK_SET);
        measurement next = runner.run([&](const part& part) {
            std::vector<labelled_group> some;
            for (const detail::event_group& each : others_) {
                if (run == 0) {
                    some.push_back({each});
                }
            }
            const std::vector<detail::event_group>& groups = groups_[type_of(part.name)];
            for (std::size_t index = 0; index < groups.size(); ++index) {
                if (!rerun || first_run + index == run) {
                    some.push_back({groups[index], index + 1});
                }
            }
            return some;
        });
        if (runs == 1) {
            return next;
        }
        add_run(all, std::move(next), run);
        if (runner.status() != 0 || runner.was_interrupted()) {
            break;
        }
    }
    return all;
}

metrics::counts metric_plan::counts_of(const summary& all, const part_name& part) const
{
    const metrics::core& core = tables_[type_of(part)].core();
    std::map<std::size_t, std::vector<const row*>> by_group;
    for (const row& each : all.rows) {
        if (each.metric_group != 0 && each.part == part) {
            by_group[each.metric_group].push_back(&each);
        }
    }

    metrics::counts counts{{}, all.elapsed_seconds};
    for (const auto& [group, rows] : by_group) {
        // A weak group may have been split.
        metrics::count_sorter sorter(counts.groups);
        for (const row* each : rows) {
            const bool is_counted = each->status == status::counted;
            std::vector<std::string> causes;
            causes.reserve(each->notes.size());
            for (const note& cause : each->notes) {
                causes.push_back(cause.naming(each->event.label).text);
            }
            sorter.add({core.name_of(each->event),
                        is_counted ? std::optional(each->scaled) : std::nullopt,
                        each->coverage_percent / 100, is_counted ? "" : join(causes, "; ")},
                       each->running_ns);
        }
    }
    return counts;
}

void metric_plan::evaluate(summary& all) const
{
    for (const part_name& part : parts_in(all)) {
        const metrics::counts counts = counts_of(all, part);
        for (const metrics::metric& each : chosen_[type_of(part)]) {
            all.metrics.push_back({metrics::evaluate(each, counts), part, each.is_unchecked});
        }
    }
}

} // namespace chainpmu::cli::measure
