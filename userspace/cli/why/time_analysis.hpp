// SPDX-License-Identifier: MIT
// Where the elapsed time went, and whether that is already the answer.
#pragma once

#include "advice.hpp"
#include "time_spent.hpp"

#include <vector>

namespace chainpmu::cli::why {

// The kernel tells its own time from a program's only at each tick, and starting a program takes a
// millisecond or more. So a smaller loss is no diagnosis.
inline constexpr double least_telling_seconds = 0.02;

struct time_share {
    // For JSON.
    std::string_view name;
    std::string_view title;
    double percent;
};

struct time_analysis {
    // They add up to 100: of the elapsed time, or for a machine of all its CPUs' time.
    std::vector<time_share> shares{};
    std::optional<why::advice> advice{};
    // The cycles that were counted are too small a part of the time to matter.
    bool is_whole_answer = false;
};

// `clock_event` is the one whose samples follow time.
time_analysis analyse_time(const time_spent& time, bool counts_kernel,
                           const std::string& clock_event);

} // namespace chainpmu::cli::why
