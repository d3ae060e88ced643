// SPDX-License-Identifier: MIT
// Means, spreads and ratios of one or more measurements.
#pragma once

#include "measurement.hpp"

namespace chainpmu::cli::stat {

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
    // Nanoseconds, and not events.
    bool is_clock = false;
    // `scaled` or `count`, whichever was asked for.
    std::uint64_t value = 0;
    std::vector<std::uint64_t> values{};
    // Rounded down, so that an incomplete count never reads as 100.
    double coverage_percent = 0;
    std::optional<stat::spread> spread{};
    std::optional<stat::ratio> ratio{};
};

struct summary {
    std::vector<row> rows;
    std::size_t runs = 0;
    double elapsed_seconds = 0;
    std::optional<spread> elapsed_spread{};
    std::optional<double> user_seconds{};
    std::optional<double> system_seconds{};
};

summary summarise(const std::vector<measurement>& runs, bool scale);

} // namespace chainpmu::cli::stat
