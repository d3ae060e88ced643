// SPDX-License-Identifier: MIT
// From one type of core's counts to a diagnosis.
#pragma once

#include "breakdown.hpp"

namespace chainpmu::cli::why {

struct analysis {
    const core_counts* seen = nullptr;
    std::optional<std::uint64_t> cycles{};
    // Its part of the cycles of all the types.
    std::optional<double> cycles_percent{};
    std::optional<double> ipc{};
    // Every metric of the core.
    std::vector<metric_value> metrics{};
    bool is_unchecked = false;

    why::breakdown breakdown{};
    // The share that the advice follows.
    std::optional<share> largest{};
    // The miss rates behind that share, or all of them if it is no loss.
    std::vector<metric_value> rates{};
    // More counts would make the diagnosis sharper.
    bool lacks_counts = false;

    std::string cannot_tell{};
    // Empty if nothing ran there, or nothing was counted.
    std::optional<why::advice> advice{};
};

// `seen` must outlive the result. `may_share` is false if only one thread ran at a time.
analysis analyse(const metrics::metric_table& table, const core_counts& seen, bool may_share);

} // namespace chainpmu::cli::why
