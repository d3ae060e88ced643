// SPDX-License-Identifier: MIT
// From one type of core's counts to what the screen says about it.
#pragma once

#include "guide.hpp"
#include "observation.hpp"

namespace chainpmu::cli::why {

struct share {
    const share_rule* rule;
    // In percent.
    metric_value metric;
};

struct analysis {
    const core_counts* seen = nullptr;
    std::optional<std::uint64_t> cycles{};
    std::optional<double> ipc{};
    // Every metric of the core.
    std::vector<metric_value> metrics{};
    bool is_unchecked = false;

    // Null if the core has none.
    const why::layout* layout = nullptr;
    std::vector<share> shares{};
    // Why no share has a value, or empty.
    std::string no_shares{};
    std::optional<share> largest{};
    // The miss rates behind the largest share, or all of them if no share stands out.
    std::vector<metric_value> rates{};

    std::string cannot_tell{};
    // Empty if nothing ran there, or nothing is known.
    std::string advice{};
    std::string event_to_sample = "cycles";
};

// The metrics that analyse() uses.
std::vector<metrics::metric> metrics_to_count(const metrics::metric_table& table);

// `seen` must outlive the result.
analysis analyse(const metrics::metric_table& table, const core_counts& seen);

} // namespace chainpmu::cli::why
