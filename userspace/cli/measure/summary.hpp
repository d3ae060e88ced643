// SPDX-License-Identifier: MIT
// Means, spreads and ratios of one or more measurements.
#pragma once

#include "measurement.hpp"

#include <chainpmu/metrics.hpp>

#include <map>

namespace chainpmu::cli::measure {

struct spread {
    double deviation = 0;
    // The standard error of the mean, as a percentage of it: what perf prints after "+-".
    double percent = 0;
};

struct ratio {
    double value = 0;
    std::string unit;
};

// Means over the runs in which the event was counted.
struct row : reading {
    // The count is of nanoseconds.
    bool is_clock = false;
    // `scaled` or `count`, whichever was asked for.
    std::uint64_t value = 0;
    std::vector<std::uint64_t> values{};
    // Rounded down, so that an incomplete count never reads as 100.
    double coverage_percent = 0;
    std::optional<measure::spread> spread{};
    std::optional<measure::ratio> ratio{};
};

struct metric_row : metric_value {
    part_name part;
    bool is_unchecked;
};

struct summary {
    std::vector<row> rows;
    std::size_t runs = 0;
    double elapsed_seconds = 0;
    std::optional<spread> elapsed_spread{};
    std::optional<double> user_seconds{};
    std::optional<double> system_seconds{};
    std::vector<metric_row> metrics{};
};

summary summarise(const std::vector<measurement>& runs, bool scale);

// Needs at least two values. The deviation is that of the sample.
std::pair<double, double> mean_and_deviation(const std::vector<std::uint64_t>& values);

// The parts that a summary has rows of, in order.
std::vector<part_name> parts_in(const summary& all);
std::map<part_name, std::vector<const row*>> rows_by_part(const summary& all);

// Makes `total` cover a further interval.
void extend(measurement& total, const measurement& interval);

} // namespace chainpmu::cli::measure
