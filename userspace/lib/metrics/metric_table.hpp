// SPDX-License-Identifier: MIT
// The metrics of one type of core, ready to be evaluated.
#pragma once

#include "definitions.hpp"

namespace chainpmu::detail::metrics {

// How deep metrics may name each other, and how many terms one may have once they are filled in.
constexpr std::size_t deepest_reference = 16;
constexpr std::size_t most_terms = 4096;

class metric_table {
public:
    // Throws, with the file and the entry, for any formula that is broken, circular or too large.
    metric_table(metrics::core core, const std::vector<std::filesystem::path>& own_files);

    static std::vector<metric_table>
    of_this_machine(const std::vector<std::filesystem::path>& own_files);

    [[nodiscard]] const metrics::core& core() const noexcept { return core_; }
    [[nodiscard]] const std::string& cannot_tell() const noexcept { return cannot_tell_; }

    // By name.
    [[nodiscard]] std::vector<metric> all() const;
    // Null if there is none.
    [[nodiscard]] const metric* find(std::string_view name) const;
    // The metric of that name, or else those of that group.
    [[nodiscard]] std::vector<metric> named(std::string_view name) const;

private:
    metrics::core core_;
    std::string cannot_tell_;
    std::map<std::string, metric> by_name_;
};

// For each table, the metrics and groups of these names. Where only another of the tables has a
// name, it stands for a metric with an obstacle. Throws `mistake` if none can make sense of one.
std::vector<std::vector<metric>> choose_metrics(std::span<const metric_table> tables,
                                                const std::vector<std::string>& names);

// Of metrics and of groups, sorted.
std::vector<std::string> metric_names(std::span<const metric_table> tables);

} // namespace chainpmu::detail::metrics
