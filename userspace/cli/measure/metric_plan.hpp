// SPDX-License-Identifier: MIT
// Counting what some metrics need, on each type of core by itself.
#pragma once

#include "metrics/evaluation.hpp"
#include "metrics/metric_table.hpp"
#include "runner.hpp"
#include "summary.hpp"

namespace chainpmu::cli::measure {

namespace metrics = detail::metrics;

class metric_plan {
public:
    // `chosen` has the metrics of each table. `others` are events to count beside theirs.
    metric_plan(std::vector<metrics::metric_table> tables,
                std::vector<std::vector<metrics::metric>> chosen,
                std::vector<detail::event_group> others = {});

    [[nodiscard]] const std::vector<metrics::metric_table>& tables() const { return tables_; }
    // Whether there are several types of core, by which the scope must then be divided.
    [[nodiscard]] bool is_mixed() const { return tables_.size() > 1; }

    // In one run, or with `rerun` in one for each group. A run that fails is the last.
    measurement count(runner& runner, bool rerun) const;

    // The index of the part's table.
    [[nodiscard]] std::size_t type_of(const part_name& part) const;
    [[nodiscard]] metrics::counts counts_of(const summary& all, const part_name& part) const;
    // Fills in summary::metrics.
    void evaluate(summary& all) const;

private:
    std::vector<metrics::metric_table> tables_;
    std::vector<std::vector<metrics::metric>> chosen_;
    std::vector<detail::event_group> others_;
    // For each table, the groups that its metrics need.
    std::vector<std::vector<detail::event_group>> groups_;
};

} // namespace chainpmu::cli::measure
