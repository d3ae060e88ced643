// SPDX-License-Identifier: MIT
// Which of a recording's events a profile is of.
#pragma once

#include "perf_data/description.hpp"

namespace chainpmu::cli::profiles {

struct event_choice {
    std::string name;
    bool has_kernel = false;
    // For each of the recording's events. On big.LITTLE, perf opens one event on each cluster.
    std::vector<bool> is_chosen{};
    // For each, the PMU in its name, if several are chosen.
    std::vector<std::string> clusters{};
    // Empty unless other events are left out.
    std::string note{};
};

// The first event, if `wanted` is empty. Throws usage_error if the recording lacks it.
event_choice choose_event(const perf_data::description& about, const std::string& wanted);

} // namespace chainpmu::cli::profiles
