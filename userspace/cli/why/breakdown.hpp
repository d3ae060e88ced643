// SPDX-License-Identifier: MIT
// The bars of one type of core: which layout it gets, and the value of each share.
#pragma once

#include "guide.hpp"
#include "observation.hpp"

namespace chainpmu::cli::why {

struct share {
    const share_rule* rule;
    // In percent.
    metric_value metric;
    // The event whose samples show where it is lost.
    std::string event = "cycles";
};

struct breakdown {
    // Null if the core has none.
    const why::layout* layout = nullptr;
    // Without the parts of a share that were not counted.
    std::vector<share> shares{};
    // Why no loss has a value, or empty.
    std::string obstacle{};
    // The obstacle is that they were counted, and all read 0.
    bool is_silent = false;
};

breakdown break_down(const metrics::metric_table& table, const metrics::counts& counts);

// The metrics that a diagnosis uses.
std::vector<metrics::metric> metrics_to_count(const metrics::metric_table& table);

// The one event that a formula divides by cycles or by instructions, or else "cycles".
std::string event_measured_by(const metrics::metric& metric);

} // namespace chainpmu::cli::why
